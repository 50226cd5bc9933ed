import fc from 'fast-check';

/** A seeded source of numbers from 0 up to 1. */
export function seeded(seed: number): () => number {
  const [stream] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat(999_999))), { seed, numRuns: 1 });
  return () => stream.next().value / 1e6;
}
