export type LedgerEvent = never;

export const ledgerCommands = {};
