import { type MenuItemConstructorOptions as Item, Menu, type WebContents } from 'electron';
import type { MenuCommand } from '../../main/contract/host.ts';
import type { MainWindow } from './window.ts';

const SEPARATOR: Item = { type: 'separator' };

/** The page handles each of these keys first, so the menu acts only on a click or while the page has no focus. */
export function setApplicationMenu(window: MainWindow): void {
  const isMac = process.platform === 'darwin';
  const item = (label: string, command: MenuCommand, key?: string): Item => ({
    label,
    accelerator: key && `CommandOrControl+${key}`,
    click: () => window.show({ type: 'command', command }),
  });
  const settings = item('Settings…', 'settings', ',');
  const macApplication: Item = {
    role: 'appMenu',
    submenu: [
      { role: 'about' },
      SEPARATOR,
      settings,
      SEPARATOR,
      { role: 'services' },
      SEPARATOR,
      { role: 'hide' },
      { role: 'hideOthers' },
      { role: 'unhide' },
      SEPARATOR,
      { role: 'quit' },
    ],
  };
  const onMac = (...items: Item[]) => (isMac ? items : []);
  const offMac = (...items: Item[]) => (isMac ? [] : items);

  const template: Item[] = [
    ...onMac(macApplication),
    {
      label: '&File',
      submenu: [
        item('New Room', 'new-room', 'N'),
        { label: 'Open Folder…', accelerator: 'CommandOrControl+O', click: () => window.openFolder() },
        SEPARATOR,
        ...offMac(settings, SEPARATOR),
        { role: 'close' },
        ...offMac({ role: 'quit' }),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('Search…', 'search', 'K'),
        item('Sidebar', 'toggle-sidebar', 'B'),
        item('Inspector', 'toggle-inspector', 'I'),
        SEPARATOR,
        item('Usage', 'usage'),
        item('Models', 'models'),
        item('Delegation', 'delegation'),
        SEPARATOR,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        SEPARATOR,
        { role: 'reload' },
        { role: 'toggleDevTools' },
      ],
    },
    { label: '&Room', submenu: [item('Stop', 'stop', '.'), item('Continue', 'continue', 'Enter')] },
    ...onMac({ role: 'windowMenu' }),
    { role: 'help', submenu: [item('Keyboard Shortcuts', 'shortcuts'), ...offMac({ role: 'about' })] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

/** Electron gives text no menu of its own. */
export function offerTextMenu(page: WebContents): void {
  page.on('context-menu', (_event, { isEditable, selectionText, editFlags }) => {
    const copy: Item = { role: 'copy', enabled: editFlags.canCopy };
    const editing: Item[] = [
      { role: 'cut', enabled: editFlags.canCut },
      copy,
      { role: 'paste', enabled: editFlags.canPaste },
      { role: 'selectAll' },
    ];
    if (isEditable || selectionText) Menu.buildFromTemplate(isEditable ? editing : [copy]).popup();
  });
}
