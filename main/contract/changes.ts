export type ChangesEvent = never;

export const changesCommands = {};
