import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, type BrowserWindow, type Rectangle, screen } from 'electron';

interface Place {
  bounds: Partial<Rectangle>;
  maximized: boolean;
}

const file = () => join(app.getPath('userData'), 'window.json');

/** Where the window was, moved onto a display that is there now. */
export function savedPlace(): Place {
  try {
    const { bounds, maximized } = JSON.parse(readFileSync(file(), 'utf8')) as { bounds: Rectangle; maximized: boolean };
    const area = screen.getDisplayMatching(bounds).workArea;
    const width = Math.min(bounds.width, area.width);
    const height = Math.min(bounds.height, area.height);
    const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width));
    const y = Math.max(area.y, Math.min(bounds.y, area.y + area.height - height));
    return { bounds: { x, y, width, height }, maximized };
  } catch {
    const { width, height } = screen.getPrimaryDisplay().workAreaSize;
    return { bounds: { width: Math.min(1440, width), height: Math.min(900, height) }, maximized: false };
  }
}

export function rememberPlace(window: BrowserWindow): void {
  window.on('close', () => {
    const place: Place = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
    try {
      writeFileSync(file(), JSON.stringify(place));
    } catch {
      // A full disk is no reason to keep the window open.
    }
  });
}
