import * as z from "zod";
import { COMBINED_REVIEWER, REVIEWERS } from "#/lib/domain/findings/finding.ts";
import { SEVERITIES } from "#/lib/domain/findings/severity.ts";
import { createEnumSchema, createListSchema, globListSchema } from "./fields.ts";

export const MAX_INSTRUCTION_CHARACTERS = 8_000;
export const MAX_NAME_CHARACTERS = 60;

/** The limit per policy layer. Each matching custom reviewer adds a model call per part of a change. */
export const MAX_CUSTOM_REVIEWERS = 10;

const RESERVED_REVIEWER_NAMES: string[] = [
  ...REVIEWERS,
  COMBINED_REVIEWER,
  "critic",
  "judge",
  "fixer",
  "secretlint",
  "ci",
];

const instructionsSchema = z.string().trim().min(1).max(MAX_INSTRUCTION_CHARACTERS);
const nameSchema = z.string().trim().min(1, { abort: true }).max(MAX_NAME_CHARACTERS, { abort: true });

/** A rule without `paths` applies to every file. If `severity` is omitted, the panel assigns it. */
export const ruleSchema = z.strictObject({
  id: nameSchema.refine((id) => /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(id), {
    error: "can contain only letters, digits, dots, dashes and underscores, like no-raw-sql",
  }),
  paths: globListSchema.optional(),
  instructions: instructionsSchema,
  severity: createEnumSchema(SEVERITIES).optional(),
});

export const customReviewerSchema = z.strictObject({
  name: nameSchema
    .refine((value) => /^[\p{L}\p{N}][\p{L}\p{N} _-]*$/u.test(value), {
      error: "can contain only letters, digits, spaces, dashes and underscores, like accessibility",
    })
    .refine((value) => !RESERVED_REVIEWER_NAMES.includes(value.toLowerCase()), {
      error: "is the name of a built-in role; choose another name",
    }),
  paths: globListSchema.optional(),
  instructions: instructionsSchema,
});

export type PolicyRule = z.infer<typeof ruleSchema>;
export type CustomReviewer = z.infer<typeof customReviewerSchema>;

export const rulesSchema = createListSchema(ruleSchema).superRefine(createUniquenessCheck("id"));

export const customReviewersSchema = createListSchema(customReviewerSchema)
  .superRefine(createUniquenessCheck("name"))
  .refine((reviewers) => reviewers.length <= MAX_CUSTOM_REVIEWERS, {
    error: `can contain at most ${MAX_CUSTOM_REVIEWERS} reviewers`,
  });

function createUniquenessCheck<Field extends string>(
  field: Field,
): (items: Record<Field, string>[], context: z.RefinementCtx) => void {
  return (items, context) => {
    const fieldValues = items.map((item) => item[field].toLowerCase());
    for (const [index, fieldValue] of fieldValues.entries()) {
      if (fieldValues.indexOf(fieldValue) < index)
        context.addIssue({ code: "custom", path: [index, field], message: `"${fieldValue}" is a duplicate` });
    }
  };
}
