/** Both lists as one, in order of key. Where a key is in both, the item from `added` stays. */
export function mergeSorted<Item>(known: Item[], added: Item[], keyOf: (item: Item) => number): Item[] {
  const byKey = new Map([...known, ...added].map((item) => [keyOf(item), item]));
  return [...byKey.values()].sort((a, b) => keyOf(a) - keyOf(b));
}
