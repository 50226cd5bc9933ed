export type ProxyEvent = never;

export const proxyCommands = {};
