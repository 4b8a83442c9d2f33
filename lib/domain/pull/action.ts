import * as z from "zod";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { SEVERITIES } from "#/lib/domain/findings/severity.ts";
import { MAX_REASON_CHARACTERS } from "#/lib/domain/records/pull.ts";

const createTextSchema = (maxLength: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(maxLength)
    .regex(/[\p{L}\p{N}]/u, { error: "must contain at least one letter or digit" });

const reasonSchema = createTextSchema(MAX_REASON_CHARACTERS).describe(
  "Posted on GitHub with your login, and stored in the audit log",
);
const findingNumberSchema = z.int().min(1).describe("The finding number, such as 2 for F-2");
const holdIdSchema = z.int().min(1);

const textEditSchema = z.strictObject({
  finding: findingNumberSchema,
  title: createTextSchema(300).optional(),
  claim: createTextSchema(10_000).optional(),
  fix: z.string().trim().max(10_000).optional(),
});

const rewriteSchema = z.strictObject({
  commit: z.int().min(0),
  path: z.string(),
  line: z.int().min(1).describe("The first line number of the change in the held fix"),
  lines: z.array(z.string().regex(/^[^\r\n]*$/, { error: "must be one line" })).max(5_000),
});

const subjectEditSchema = z.strictObject({
  commit: z.int().min(0),
  subject: createTextSchema(72).describe("Replaces the commit's subject and the description in its replies"),
});

/** All actions that a writer can take on a pull request's review. */
export const actionSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("confirm") }).describe("Confirm the current review"),
  z
    .strictObject({
      kind: z.literal("override"),
      decision: z.enum(DECISIONS).nullable(),
      reason: reasonSchema,
    })
    .describe("Override the decision for this head. A null `decision` withdraws the override"),
  z.strictObject({ kind: z.literal("dismiss"), finding: findingNumberSchema, reason: reasonSchema }),
  z
    .strictObject({ kind: z.literal("restore"), finding: findingNumberSchema, reason: reasonSchema })
    .describe("Reopen a closed or dropped finding"),
  z.strictObject({
    kind: z.literal("regrade"),
    finding: findingNumberSchema,
    severity: z.enum(SEVERITIES),
    reason: reasonSchema,
  }),
  z
    .strictObject({
      kind: z.literal("release"),
      holdId: holdIdSchema,
      reason: reasonSchema.optional(),
      wordings: z.array(textEditSchema).max(500).optional(),
      rewrites: z.array(rewriteSchema).max(500).optional(),
      subjects: z.array(subjectEditSchema).max(500).optional(),
    })
    .describe(
      "Approve the hold `holdId`. `wordings` edits a held review, and `rewrites` and `subjects` edit held fixes",
    ),
  z.strictObject({ kind: z.literal("reject"), holdId: holdIdSchema, reason: reasonSchema.optional() }),
  z
    .strictObject({ kind: z.literal("rerun") })
    .describe("Re-run the review. If this head was already reviewed, run a full review"),
  z
    .strictObject({
      kind: z.literal("continue"),
      maxUsd: z.number().min(0.01, "The amount must be at least $0.01").max(1_000_000),
    })
    .describe(
      "For an admin: continue a review that a spending limit stopped, spending at most `maxUsd` dollars",
    ),
  z
    .strictObject({ kind: z.literal("pause") })
    .describe("Stop the running iteration and suspend automatic iterations"),
  z.strictObject({ kind: z.literal("resume") }),
]);

export type WriterAction = z.infer<typeof actionSchema>;
export type HoldAction = Extract<WriterAction, { holdId: number }>;
export type SubjectEdit = z.infer<typeof subjectEditSchema>;
export type FixRewrite = z.infer<typeof rewriteSchema>;
