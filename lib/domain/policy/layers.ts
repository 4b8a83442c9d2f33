import { isRuleListKey, type RuleListKey } from "./rule-lists.ts";
import { DEFAULT_POLICY, POLICY_KEYS, type Policy, type PolicyKey } from "./schema.ts";

/**
 * The policy layers in ascending precedence. `instance` is the owner's settings and the operator's file, and `file`
 * is the repository's `.tribunal.yml`.
 */
export const POLICY_LAYER_NAMES = ["default", "instance", "account", "repository", "file"] as const;
export type PolicyLayerName = (typeof POLICY_LAYER_NAMES)[number];

export const LOCKING_LAYERS = ["instance", "account"] as const;
export type LockingLayer = (typeof LOCKING_LAYERS)[number];

export type PolicyLayers = { [Name in Exclude<PolicyLayerName, "default">]?: Partial<Policy> };

/** `layer` sets `key`, and that value is ignored because `lockedBy` locks the key. */
export type LockViolation = { key: PolicyKey; layer: PolicyLayerName; lockedBy: LockingLayer };

export type EffectivePolicy = {
  policy: Policy;
  /** The last layer that set each key. */
  sources: Record<PolicyKey, PolicyLayerName>;
  /** The first layer that locks each locked key. */
  locks: Partial<Record<PolicyKey, LockingLayer>>;
  lockViolations: LockViolation[];
};

/** In these lists an item's index affects the result, so an item that an earlier layer has is still appended. */
const ORDERED_KEYS: RuleListKey[] = ["severity_rules", "protected_paths"];

/**
 * Merges `layers`. A layer appends to a rule list and replaces any other value, unless an earlier layer locks the key.
 */
export function resolvePolicy(layers: PolicyLayers): EffectivePolicy {
  const effectivePolicy: EffectivePolicy = {
    policy: { ...DEFAULT_POLICY },
    sources: Object.fromEntries(POLICY_KEYS.map((key) => [key, "default"])) as EffectivePolicy["sources"],
    locks: {},
    lockViolations: [],
  };
  for (const layer of POLICY_LAYER_NAMES) {
    if (layer !== "default") applyLayer(effectivePolicy, layer, layers[layer] ?? {});
  }
  return effectivePolicy;
}

function applyLayer(effectivePolicy: EffectivePolicy, layer: PolicyLayerName, values: Partial<Policy>): void {
  const { policy, sources, locks, lockViolations } = effectivePolicy;
  for (const key of POLICY_KEYS.filter((key) => values[key] !== undefined)) {
    const lockedBy = locks[key];
    if (lockedBy) {
      lockViolations.push({ key, layer, lockedBy });
      continue;
    }
    if (isRuleListKey(key)) appendRules(policy, key, layer, values[key] ?? []);
    else Object.assign(policy, { [key]: values[key] });
    sources[key] = layer;
  }
  if (layer === "instance" || layer === "account") {
    for (const key of values.locked_keys ?? []) locks[key] ??= layer;
  }
}

function appendRules(policy: Policy, key: RuleListKey, layer: PolicyLayerName, layerRules: unknown[]): void {
  const inheritedRules: unknown[] = policy[key];
  const addedRules = ORDERED_KEYS.includes(key)
    ? layerRules
    : layerRules.filter((rule) => !inheritedRules.includes(rule));
  if (addedRules.length === 0) return;
  const inheritedLayers = policy.rule_layers?.[key] ?? inheritedRules.map(() => "default");
  Object.assign(policy, {
    [key]: [...inheritedRules, ...addedRules],
    rule_layers: { ...policy.rule_layers, [key]: [...inheritedLayers, ...addedRules.map(() => layer)] },
  });
}
