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

/** The last list that each provider gave, kept so that nothing need be asked at start-up. */
export class Listings {
  private readonly path: string;
  private readonly lists: z.output<typeof Stored>;

  constructor(home: string) {
    this.path = join(home, 'model-lists.json');
    try {
      this.lists = Stored.parse(JSON.parse(readText(this.path)));
    } catch {
      // It is only a cache: the next look at the Models screen fills it again.
      this.lists = {};
    }
  }

  of(source: Source): Listed[] | undefined {
    return this.lists[keyOf(source)];
  }

  set(source: Source, models: Listed[]): void {
    this.lists[keyOf(source)] = models;
    writeFileAtomic.sync(this.path, JSON.stringify(this.lists));
  }
}
