import type { LockEntry } from "./entry.ts";
import { listComparableItems, quoteToken } from "./format-fields.ts";

/** `oldEntry` is null for an added entry, and `newEntry` for a removed one. */
export type EntryChange = { oldEntry: LockEntry | null; newEntry: LockEntry | null };

/** Returns the entries that differ between `oldEntries` and `newEntries`, ordered by `id`. */
export function compareEntries(oldEntries: LockEntry[], newEntries: LockEntry[]): EntryChange[] {
  const [oldEntriesById, newEntriesById] = [
    Map.groupBy(oldEntries, ({ id }) => id),
    Map.groupBy(newEntries, ({ id }) => id),
  ];
  return [...new Set([...oldEntriesById.keys(), ...newEntriesById.keys()])]
    .sort()
    .flatMap((id) => pairEntries(oldEntriesById.get(id) ?? [], newEntriesById.get(id) ?? []));
}

/**
 * Serializes `id`, `version` and `fields` without abbreviation. The result is independent of the order of object keys
 * and of array elements.
 */
export function serializeEntry({ id, version, fields }: LockEntry): string {
  return JSON.stringify([id, version, listComparableItems(fields, "", quoteToken).sort()]);
}

/** One `id` can have several versions. Equal entries are matched first, then equal versions, then the rest in order. */
function pairEntries(oldEntries: LockEntry[], newEntries: LockEntry[]): EntryChange[] {
  const differingEntries = matchEntries(oldEntries, newEntries, serializeEntry);
  const versionMatches = matchEntries(
    differingEntries.unmatchedOldEntries,
    differingEntries.unmatchedNewEntries,
    ({ version }) => version,
  );
  const orderMatches = matchEntries(
    versionMatches.unmatchedOldEntries,
    versionMatches.unmatchedNewEntries,
    () => "",
  );
  return [
    ...versionMatches.pairs,
    ...orderMatches.pairs,
    ...orderMatches.unmatchedOldEntries.map((entry) => ({ oldEntry: entry, newEntry: null })),
    ...orderMatches.unmatchedNewEntries.map((entry) => ({ oldEntry: null, newEntry: entry })),
  ];
}

/** Returns the pairs for which `getKey` returns the same key, and the unmatched entries of each side. */
function matchEntries(
  oldEntries: LockEntry[],
  newEntries: LockEntry[],
  getKey: (entry: LockEntry) => string,
): { pairs: EntryChange[]; unmatchedOldEntries: LockEntry[]; unmatchedNewEntries: LockEntry[] } {
  const oldEntriesByKey = Map.groupBy(oldEntries, getKey);
  const pairs: EntryChange[] = [];
  const unmatchedNewEntries: LockEntry[] = [];
  for (const entry of newEntries) {
    const matchingEntry = oldEntriesByKey.get(getKey(entry))?.shift();
    if (matchingEntry) pairs.push({ oldEntry: matchingEntry, newEntry: entry });
    else unmatchedNewEntries.push(entry);
  }
  return { pairs, unmatchedOldEntries: [...oldEntriesByKey.values()].flat(), unmatchedNewEntries };
}
