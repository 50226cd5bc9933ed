import published from './context-windows.json';

export interface ContextWindow {
  tokens: number;
  guessed: boolean;
}

/** One spelling for `anthropic/claude-haiku-4.5` and `claude-haiku-4-5-20251001`. */
const plainName = (model: string) =>
  model
    .toLowerCase()
    .replace(/^.*\//, '')
    .replace(/-(?:latest|\d{8}|\d{4}-\d\d-\d\d)$/, '')
    .replaceAll('.', '-');

let vendors: { urls: RegExp; windows: Map<string, number> }[] | undefined;

/** The window that this provider publishes for a model. What others publish for the same model is a guess. */
export function publishedWindow(baseUrl: string, model: string): ContextWindow | undefined {
  vendors ??= published.map(({ urls, windows }) => ({
    urls: new RegExp(`^(?:${urls})`),
    windows: new Map(Object.entries(windows).map(([name, tokens]) => [plainName(name), tokens])),
  }));
  const name = plainName(model);
  const own = vendors.find(({ urls }) => urls.test(baseUrl))?.windows.get(name);
  if (own) return { tokens: own, guessed: false };
  const others = vendors.flatMap(({ windows }) => windows.get(name) ?? []).sort((a, b) => a - b);
  const middle = others[Math.floor((others.length - 1) / 2)];
  return middle ? { tokens: middle, guessed: true } : undefined;
}
