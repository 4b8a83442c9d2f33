import { createHash } from "node:crypto";

export type SeededRandom = ReturnType<typeof createSeededRandom>;

/**
 * Creates a pseudorandom generator. The same `seed` gives the same faults in the same order, but their exact timing is
 * not deterministic.
 */
export function createSeededRandom(seed: string) {
  let counter = 0;
  const generateFraction = () =>
    createHash("sha256").update(`${seed}/${counter++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    pickInteger: (min: number, max: number) => min + Math.floor(generateFraction() * (max - min + 1)),
    shuffleItems: <Item>(items: readonly Item[]) =>
      items
        .map((item) => ({ item, rank: generateFraction() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
