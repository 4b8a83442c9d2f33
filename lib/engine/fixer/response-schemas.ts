import * as z from "zod";
import { COMMENT_KINDS } from "#/lib/domain/respond/feedback.ts";
import { createEnumSchema, toModelSchema } from "#/lib/engine/agent/json-schema.ts";
import { wrapResponseSchema } from "#/lib/engine/panel/response-schemas.ts";

const assessmentsSchema = z.object({
  kind: createEnumSchema(["appraisals"]),
  comments: z.array(
    z.object({
      number: z.int(),
      evidence: z.string(),
      kind: createEnumSchema(COMMENT_KINDS),
      holds: z.boolean(), // False if the comment's statement about the code is incorrect.
      gain_percent: z.number(),
      benefit: z.number(),
      effort: z.number(),
      is_project_standard: z.boolean(),
      is_trivial: z.boolean(),
      insists: z.boolean(), // Whether the comment repeats a request that an earlier reply disputed.
      topic: z.string(),
      reply: z.string().trim(),
    }),
  ),
});

const editSchema = z.object({
  action: createEnumSchema(["replace", "create", "delete"]),
  path: z.string(),
  old_text: z.string(),
  new_text: z.string(),
});

const fixSchema = z.object({
  kind: createEnumSchema(["fix"]),
  cannot: z.string().nullable(), // The reason that the fixer declined, or null if it made the fix.
  edits: z.array(editSchema),
  subject: z.string(),
  replies: z.array(z.object({ number: z.int(), reply: z.string().trim() })),
});

const inspectionSchema = z.object({
  kind: createEnumSchema(["inspection"]),
  reason: z.string(),
  does_what_was_asked: z.boolean(),
  does_nothing_else: z.boolean(),
});

/** Separate from the panel's schema, to keep its tokens out of review requests. */
export const FIXER_SCHEMA = toModelSchema(
  z.object({ answer: z.union([assessmentsSchema, fixSchema, inspectionSchema]) }),
);

export const FIXER_RESPONSE_SCHEMAS = {
  appraisals: wrapResponseSchema(assessmentsSchema),
  fix: wrapResponseSchema(fixSchema),
  inspection: wrapResponseSchema(inspectionSchema),
};

export type FileEdit = z.infer<typeof editSchema>;
