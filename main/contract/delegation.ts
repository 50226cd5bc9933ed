export type DelegationEvent = never;

export const delegationCommands = {};

/** The sub-agent and effort keys of config.json. */
export const delegationKeys = {};
