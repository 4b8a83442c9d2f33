import { type NotificationChannel, normalizeChannelName } from "./channels.ts";
import type { PolicyValues } from "./edit.ts";
import { mergeLists, mergeValue, type ThreeWayInput } from "./merge-lists.ts";
import { isRuleListKey } from "./rule-lists.ts";
import { POLICY_KEYS, type Policy, type PolicyKey } from "./schema.ts";

/** `conflicts` has the keys where a value or a list item of `ours` replaces a different change of `theirs`. */
export type RebasedValues = { values: PolicyValues; conflicts: PolicyKey[] };

/**
 * A three-way merge: applies the changes from `base` to `ours` onto `theirs`. Lists that both sides changed are merged
 * by item.
 */
export function rebaseValues(
  layerVersions: ThreeWayInput<PolicyValues>,
  inheritedPolicy: Policy,
): RebasedValues {
  const mergeResults = POLICY_KEYS.map((key) => {
    const [base, ours, theirs] = [
      layerVersions.base[key],
      layerVersions.ours[key],
      layerVersions.theirs[key],
    ];
    const mergeResult = mergeValue<unknown>({ base, ours, theirs });
    if (!mergeResult.hasConflict || !Array.isArray(inheritedPolicy[key])) return { key, ...mergeResult };
    // An unset rule list has no items of its own. An edit of any other unset list starts from the inherited items.
    const defaultItems: unknown[] = isRuleListKey(key) || key === "notify" ? [] : inheritedPolicy[key];
    const toList = (value: unknown): unknown[] => (Array.isArray(value) ? value : defaultItems);
    const listVersions = { base: toList(base), ours: toList(ours), theirs: toList(theirs) };
    const getItemId =
      key === "notify"
        ? (item: unknown) => normalizeChannelName((item as NotificationChannel).name)
        : undefined;
    return { key, ...mergeLists(listVersions, getItemId) };
  });
  return {
    values: Object.fromEntries(
      mergeResults.flatMap(({ key, value }) => (value === undefined ? [] : [[key, value]])),
    ),
    conflicts: mergeResults.filter(({ hasConflict }) => hasConflict).map(({ key }) => key),
  };
}
