import * as z from "zod";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { SEVERITIES } from "#/lib/domain/findings/severity.ts";
import type { PolicyValues } from "#/lib/domain/policy/edit.ts";
import { LOCKING_LAYERS, POLICY_LAYER_NAMES } from "#/lib/domain/policy/layers.ts";
import { POLICY_KEYS, type Policy } from "#/lib/domain/policy/schema.ts";
import { idSchema, ordinalSchema, timestampSchema } from "#/lib/server/api/schemas.ts";

const valuesByKeySchema = z.record(z.string(), z.unknown());

/** `validatePolicyValues` validates the values, because its messages are clearer than those of a generated schema. */
export const draftValuesSchema = valuesByKeySchema.describe(
  "All values of the layer, by policy key. An omitted key is inherited.",
);

export const baseVersionSchema = idSchema
  .nullable()
  .describe(
    "The ID of the expected current version, or null if no version is expected. A mismatch returns 409.",
  );

/** Stored values are not validated again, because an earlier release may have used another schema. */
const storedValuesSchema: z.ZodType = valuesByKeySchema;
const policyValuesSchema = storedValuesSchema as z.ZodType<PolicyValues>;

const effectivePolicyResponseSchema = z.object({
  policy: storedValuesSchema as z.ZodType<Policy>,
  sources: z.record(z.enum(POLICY_KEYS), z.enum(POLICY_LAYER_NAMES)),
  locks: z
    .partialRecord(z.enum(POLICY_KEYS), z.enum(LOCKING_LAYERS))
    .describe("The layer that locks each locked key"),
  lockViolations: z
    .array(
      z.object({
        key: z.enum(POLICY_KEYS),
        layer: z.enum(POLICY_LAYER_NAMES),
        lockedBy: z.enum(LOCKING_LAYERS),
      }),
    )
    .describe("Values that are ignored because an earlier layer locks their key"),
});

export const versionResponseSchema = z.object({
  id: idSchema,
  number: ordinalSchema.describe(
    "The 1-based version number within the policy. Requests identify a version by `id`.",
  ),
  author: z.string(),
  createdAt: timestampSchema,
  restores: z
    .object({ id: idSchema, number: ordinalSchema })
    .nullable()
    .describe("The version that it restored"),
  values: policyValuesSchema,
  changes: z
    .array(
      z.object({ key: z.enum(POLICY_KEYS), before: z.unknown().optional(), after: z.unknown().optional() }),
    )
    .describe(
      "The changes from the previous version. An omitted `before` or `after` means that the key is inherited.",
    ),
});

export const policyResponseSchema = z.object({
  name: z.string(),
  account: z.object({ id: idSchema, login: z.string() }),
  canEdit: z.boolean(),
  version: versionResponseSchema.pick({ id: true, author: true, createdAt: true }).nullable(),
  values: policyValuesSchema.describe("The values of this layer"),
  inherited: effectivePolicyResponseSchema.describe("The effective policy of the layers before this one"),
  file: policyValuesSchema.describe("The last valid .tribunal.yml, which overrides this layer"),
  fileProblems: z.array(z.string()),
  effective: effectivePolicyResponseSchema.describe("The effective policy of all layers"),
});

const severitySchema = z
  .enum(SEVERITIES)
  .nullable()
  .describe("The finding's severity, or null if the policy excludes the finding");
const decisionSchema = z.enum(DECISIONS);

export const replayResponseSchema = z.object({
  reviews: z.int().describe("The number of simulated decisions"),
  changed: z.int(), // The number of decisions that the draft changes.
  regraded: z
    .int()
    .describe("The number of findings that the draft grades differently, whether or not a decision changes"),
  shifts: z.array(z.object({ before: decisionSchema, after: decisionSchema, count: z.int() })),
  changes: z
    .array(
      z.object({
        pullId: idSchema,
        repository: z.string(),
        number: ordinalSchema,
        isTrial: z.boolean(),
        title: z.string(),
        iteration: ordinalSchema,
        endedAt: timestampSchema,
        before: decisionSchema,
        after: decisionSchema,
        findings: z.array(
          z.object({
            number: ordinalSchema,
            title: z.string(),
            before: severitySchema,
            after: severitySchema,
          }),
        ),
      }),
    )
    .describe("The 50 most recent changed decisions"),
});

export type PolicyResponse = z.infer<typeof policyResponseSchema>;
export type VersionResponse = z.infer<typeof versionResponseSchema>;
export type ReplayResponse = z.infer<typeof replayResponseSchema>;
