/**
 * Compares `leftValue` and `rightValue` as JSON, with sorted object keys, because jsonb does not preserve key order.
 */
export function isSameValue(leftValue: unknown, rightValue: unknown): boolean {
  return toCanonicalJson(leftValue) === toCanonicalJson(rightValue);
}

function toCanonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    item?.constructor === Object
      ? Object.fromEntries(Object.entries(item).toSorted(([a], [b]) => a.localeCompare(b)))
      : item,
  );
}

export type ThreeWayInput<Value> = { base: Value; ours: Value; theirs: Value };

/** If both sides changed the value differently, `ours` is the result and `hasConflict` is true. */
export function mergeValue<Value>({ base, ours, theirs }: ThreeWayInput<Value>): {
  value: Value;
  hasConflict: boolean;
} {
  if (isSameValue(base, ours)) return { value: theirs, hasConflict: false };
  return { value: ours, hasConflict: !isSameValue(base, theirs) && !isSameValue(ours, theirs) };
}

/**
 * A three-way merge that matches items by `getId`, which defaults to an item's content. `base`, `ours` and `theirs` are
 * git's terms for the common ancestor and the two sides. Where both sides insert at one index, the items of `theirs`
 * come first.
 */
export function mergeLists<Item>(
  lists: ThreeWayInput<Item[]>,
  getId: (item: Item) => string = toCanonicalJson,
): { value: Item[]; hasConflict: boolean } {
  const indexItemsById = (items: Item[]): Map<string, Item> =>
    new Map(items.map((item) => [getId(item), item]));
  const [base, ours, theirs] = [
    indexItemsById(lists.base),
    indexItemsById(lists.ours),
    indexItemsById(lists.theirs),
  ];
  const ids = mergeOrder({ base: [...base.keys()], ours: [...ours.keys()], theirs: [...theirs.keys()] });
  const mergeResults = ids.map((id) =>
    mergeValue({ base: base.get(id), ours: ours.get(id), theirs: theirs.get(id) }),
  );
  return {
    value: mergeResults.flatMap(({ value }) => (value === undefined ? [] : [value])),
    hasConflict: mergeResults.some(({ hasConflict }) => hasConflict),
  };
}

/** Returns the union of the ids, in the order of `ours` if it reordered items, otherwise in the order of `theirs`. */
function mergeOrder({ base, ours, theirs }: ThreeWayInput<string[]>): string[] {
  const isReordered = !isSameValue(
    base.filter((id) => ours.includes(id)),
    ours.filter((id) => base.includes(id)),
  );
  const [primaryIds, secondaryIds] = isReordered ? [ours, theirs] : [theirs, ours];
  const mergedIds = [...primaryIds];
  const isPrimaryInsertion = (id: string): boolean => !base.includes(id) && !secondaryIds.includes(id);
  for (const [index, id] of secondaryIds.entries()) {
    if (mergedIds.includes(id)) continue;
    const previousId = secondaryIds[index - 1];
    let insertionIndex = previousId === undefined ? 0 : mergedIds.indexOf(previousId) + 1;
    while (!isReordered && mergedIds.slice(insertionIndex, insertionIndex + 1).some(isPrimaryInsertion))
      insertionIndex += 1;
    mergedIds.splice(insertionIndex, 0, id);
  }
  return mergedIds;
}
