import { listSectionKeys } from "./describe-keys.ts";
import { explainIssue } from "./explain-issue.ts";
import { isSameValue } from "./merge-lists.ts";
import { POLICY_KEYS, type Policy, type PolicyKey, policySchema } from "./schema.ts";

/** The policy layer of an account or a repository. An omitted key is inherited. */
export type PolicyValues = Partial<Policy>;

/** `field` is a path, such as `severity_rules.0.path`. */
export type FieldProblem = { field: string; message: string };

export type ValidationResult = { ok: true; values: PolicyValues } | { ok: false; problems: FieldProblem[] };

export type ValueChange = { key: PolicyKey; before?: unknown; after?: unknown };

const OWNER_KEYS: string[] = listSectionKeys("limits").map(({ name }) => name);
const EDITABLE_KEYS = POLICY_KEYS.filter((key) => !isOwnerKey(key));
const layerSchema = policySchema.partial();

export function isOwnerKey(key: string): boolean {
  return OWNER_KEYS.includes(key);
}

export function validatePolicyValues(input: Record<string, unknown>): ValidationResult {
  const ownerKeys = Object.keys(input).filter(isOwnerKey);
  if (ownerKeys.length > 0) {
    const message = "can be set only by the owner of this instance, in its settings";
    return { ok: false, problems: ownerKeys.map((field) => ({ field, message })) };
  }
  const parseResult = layerSchema.safeParse(input, { reportInput: true });
  if (parseResult.success) return { ok: true, values: parseResult.data };
  const problems = parseResult.error.issues
    .flatMap((issue) => explainIssue(issue, EDITABLE_KEYS))
    .map(({ path, fieldMessage }) => ({ field: path.map(String).join("."), message: fieldMessage }));
  return { ok: false, problems };
}

export function pickEditableValues(values: PolicyValues): PolicyValues {
  return Object.fromEntries(EDITABLE_KEYS.flatMap((key) => (key in values ? [[key, values[key]]] : [])));
}

export function pickOwnerValues(values: PolicyValues = {}): PolicyValues {
  return Object.fromEntries(Object.entries(values).filter(([key]) => isOwnerKey(key)));
}

/**
 * In each change, the API fields `before` and `after` are the old and the new value, or undefined if that value is
 * inherited.
 */
export function listValueChanges(oldValues: PolicyValues, newValues: PolicyValues): ValueChange[] {
  return EDITABLE_KEYS.filter((key) => !isSameValue(oldValues[key], newValues[key])).map((key) => ({
    key,
    before: oldValues[key],
    after: newValues[key],
  }));
}
