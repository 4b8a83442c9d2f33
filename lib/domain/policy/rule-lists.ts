import type { PolicyLayerName } from "./layers.ts";

/** Keys whose items accumulate across layers. For every other key, a later layer replaces the value. */
export const RULE_LIST_KEYS = [
  "rules",
  "custom_reviewers",
  "severity_rules",
  "protected_paths",
  "blocking_labels",
  "hold",
  "locked_keys",
] as const;

export type RuleListKey = (typeof RULE_LIST_KEYS)[number];

/** Maps each rule list that a layer has extended to the source layer of each of its items. */
export type RuleLayers = Partial<Record<RuleListKey, PolicyLayerName[]>>;

export function isRuleListKey(key: string): key is RuleListKey {
  return RULE_LIST_KEYS.some((ruleListKey) => ruleListKey === key);
}

/** Without `layers`, as in a policy stored by an earlier release, all `items` form one group. */
export function groupByLayer<Item>(
  items: Item[],
  layers: PolicyLayerName[] = [],
): Map<PolicyLayerName, Item[]> {
  return Map.groupBy(items, (_item, index) => layers[index] ?? "default");
}
