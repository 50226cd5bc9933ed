export type CodexEvent = never;

export const codexCommands = {};
