export type SettingsEvent = never;

export const settingsCommands = {};
