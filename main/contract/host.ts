/** The commands of the native menus. The renderer's keyboard map and palette share these names. */
export type MenuCommand =
  | 'new-room'
  | 'search'
  | 'toggle-sidebar'
  | 'toggle-inspector'
  | 'stop'
  | 'continue'
  | 'usage'
  | 'models'
  | 'delegation'
  | 'settings'
  | 'shortcuts';

/** What the menus, the tray, the dock and notifications ask of the window. */
export type HostAction =
  | { type: 'command'; command: MenuCommand }
  /** As if the folder had been dropped on the window. */
  | { type: 'open-folder'; path: string }
  | { type: 'show-room'; room: string };

export type ConnectionState = 'connected' | 'reconnecting';

/** What only the desktop app can do. `File` is the DOM's, which the engine's side does not know. */
export interface Desktop<File = unknown> {
  /** Where a dropped file or folder is; empty for one that is not on the disk. */
  pathOf(file: File): string;
  /** Null when the person cancels. */
  chooseFolder(): Promise<string | null>;
  /** Opens a folder or a source file. Anything that the system might run is shown in its folder instead. */
  openPath(path: string): Promise<void>;
}

/** What the renderer may ask of its surroundings. */
export interface Host<File = unknown> {
  platform: 'mac' | 'windows' | 'linux';
  /** Null in a browser, where paths belong to the engine's machine. */
  desktop: Desktop<File> | null;
  /** Lets the person save this text as a file. */
  saveFile(file: { fileName: string; content: string }): void;
  /** Opens an http(s) address in the person's browser, and ignores any other. */
  openLink(url: string): void;
  /** Actions wait for the first listener. Returns the way to stop. */
  onAction(listener: (action: HostAction) => void): () => void;
  /** Calls and events wait while it is `reconnecting`; none is lost or repeated. Returns the way to stop. */
  onConnection(listener: (state: ConnectionState) => void): () => void;
}

/** What the preload puts on `window.roundtable`. */
export interface Bridge<File = unknown> extends Desktop<File>, Pick<Host, 'onAction'> {
  /** Opens the line to the engine, and returns the way to send on it. */
  connect(receive: (frame: string) => void): (frame: string) => void;
}

export const isWebAddress = (url: string): boolean => /^https?:\/\//i.test(url);
