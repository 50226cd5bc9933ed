// Codex hands a reasoning item's `encrypted_content` back unchanged, after a restart and a change of model too. So
// that field carries what a provider needs to see again, labelled with the model that it belongs to.

const labelOf = (model: string) => `roundtable:${encodeURIComponent(model)}:`;

export const label = (model: string, state: string): string => labelOf(model) + state;

export const isLabelled = (content: string): boolean => content.startsWith('roundtable:');

/** The state, if it is this model's own. */
export function unlabel(model: string, content: string | null | undefined): string | undefined {
  const prefix = labelOf(model);
  return content?.startsWith(prefix) ? content.slice(prefix.length) : undefined;
}
