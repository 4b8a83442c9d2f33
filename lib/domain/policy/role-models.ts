import type { Policy } from "./schema.ts";

export type ModelPolicy = Pick<
  Policy,
  "model" | "role_models" | "fallback_model" | "allowed_models" | "model_prices"
>;

/** `setting` is the policy key that sets `model`, such as `role_models.judge`. */
export type ModelChoice = { setting: string; model: string };

/** Maps a role to its key in `role_models`. Unlisted roles use `reviewers`. */
const MODEL_KEY_BY_ROLE = new Map<string, keyof Policy["role_models"]>([
  ["critic", "critic"],
  ["judge", "judge"],
  ["recheck", "judge"],
  ["assessor", "fixer"],
  ["fixer", "fixer"],
]);

export function getRoleModel(
  { model, role_models }: Pick<Policy, "model" | "role_models">,
  role: string,
): string {
  return role_models[MODEL_KEY_BY_ROLE.get(role) ?? "reviewers"] ?? model;
}

export function listModelChoices({
  model,
  role_models = {},
  fallback_model,
}: Partial<ModelPolicy>): ModelChoice[] {
  const roleEntries = Object.entries(role_models).map(
    ([role, model]) => [`role_models.${role}`, model] as const,
  );
  const settingEntries = [
    ["model", model] as const,
    ...roleEntries,
    ["fallback_model", fallback_model] as const,
  ];
  return settingEntries.flatMap(([setting, model]) => (model ? { setting, model } : []));
}

/** Replaces the model of every role in `policy` with `model`, the value of `--model`, unless it is undefined. */
export function applyModelOverride(policy: Policy, model: string | undefined): Policy {
  return model === undefined ? policy : { ...policy, model, role_models: {} };
}
