import { type NativeImage, nativeImage } from 'electron';

export type TrayMood = 'idle' | 'working' | 'waiting' | 'paused';

const POINTS = 22;
const SCALE = 2;
const SEATS = [0, 1, 2, 3, 4].map((seat) => ((seat / 5) * 2 - 0.5) * Math.PI);

/** Mid tones, to be seen on a light panel and a dark one. macOS uses only the shape. */
const COLOURS: Record<TrayMood, number[]> = {
  idle: [144, 149, 159],
  working: [62, 178, 114],
  waiting: [226, 160, 40],
  paused: [144, 149, 159],
};

/** Each shape is the distance to its edge, in points from the icon's centre: negative inside. */
type Shape = (x: number, y: number) => number;
const disc =
  (radius: number): Shape =>
  (x, y) =>
    Math.hypot(x, y) - radius;
const ring: Shape = (x, y) => Math.abs(Math.hypot(x, y) - 3.9) - 0.8;
const bar = (x: number, y: number, halfHeight: number) => Math.hypot(x, Math.max(Math.abs(y) - halfHeight, 0)) - 1.1;

const TABLES: Record<TrayMood, Shape> = {
  idle: ring,
  working: disc(4.7),
  waiting: (x, y) => Math.min(bar(x, y + 1.7, 1.7), bar(x, y - 3.4, 0.1)),
  paused: (x, y) => bar(Math.abs(x) - 2, y, 2.7),
};

/** Five seats around a table that is empty, lit, an exclamation mark or a pause sign. */
export function trayIcon(mood: TrayMood): NativeImage {
  const size = POINTS * SCALE;
  const [red = 0, green = 0, blue = 0] = COLOURS[mood];
  const pixels = Buffer.alloc(size * size * 4);
  for (let pixel = 0; pixel < size * size; pixel++) {
    const x = ((pixel % size) + 0.5) / SCALE - POINTS / 2;
    const y = (Math.floor(pixel / size) + 0.5) / SCALE - POINTS / 2 - 0.7;
    const seats = SEATS.map((angle) => disc(1.9)(x - 8.2 * Math.cos(angle), y - 8.2 * Math.sin(angle)));
    const cover = Math.max(0, Math.min(1, 0.5 - Math.min(TABLES[mood](x, y), ...seats) * SCALE));
    // Premultiplied BGRA.
    pixels.set([blue * cover, green * cover, red * cover, 255 * cover], pixel * 4);
  }
  const image = nativeImage.createFromBitmap(pixels, { width: size, height: size, scaleFactor: SCALE });
  image.setTemplateImage(true);
  return image;
}
