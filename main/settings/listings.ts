import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { readText } from './config-file.ts';
import { hostOf } from './presets.ts';
import type { Source } from './providers.ts';

/** What a provider's own list says of a model. */
const Listed = z.object({
  name: z.string(),
  contextWindow: z.number().optional(),
  vision: z.boolean().optional(),
  reasoning: z.boolean().optional(),
});
export type Listed = z.output<typeof Listed>;

const Stored = z.record(z.string(), z.array(Listed));

const keyOf = ({ id, provider }: Source) => `${id} ${hostOf(provider.baseUrl)}`;

const byName = (models: Listed[]) => new Map(models.map((model) => [model.name, model]));

/** The last list that each provider gave, kept so that nothing need be asked at start-up. */
export class Listings {
  private readonly path: string;
  private readonly lists = new Map<string, ReadonlyMap<string, Listed>>();

  constructor(home: string) {
    this.path = join(home, 'model-lists.json');
    try {
      const stored = Stored.parse(JSON.parse(readText(this.path)));
      for (const [key, models] of Object.entries(stored)) this.lists.set(key, byName(models));
    } catch {
      // It is only a cache: fetching a list fills it again.
    }
  }

  of(source: Source): ReadonlyMap<string, Listed> | undefined {
    return this.lists.get(keyOf(source));
  }

  set(source: Source, models: Listed[]): void {
    this.lists.set(keyOf(source), byName(models));
    const stored = Array.from(this.lists, ([key, list]) => [key, [...list.values()]]);
    writeFileAtomic.sync(this.path, JSON.stringify(Object.fromEntries(stored)));
  }
}
