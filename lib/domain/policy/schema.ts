import * as z from "zod";
import { getKeyDefinition } from "./define-key.ts";
import { operatorKeys } from "./operator-keys.ts";
import { repositoryKeys, type severityRuleSchema } from "./repository-keys.ts";
import type { RuleLayers } from "./rule-lists.ts";

export const policySchema = z.strictObject({ ...repositoryKeys, ...operatorKeys });

export type PolicyKey = keyof typeof policySchema.shape;
/** `rule_layers` is not a key that a layer can set: `resolvePolicy` computes it. */
export type Policy = z.infer<typeof policySchema> & { rule_layers?: RuleLayers };
export type SeverityRule = z.infer<typeof severityRuleSchema>;

export const POLICY_KEYS = policySchema.keyof().options;

export const DEFAULT_POLICY = Object.fromEntries(
  POLICY_KEYS.map((key) => [key, getKeyDefinition(policySchema.shape[key]).defaultValue]),
) as Policy;
