import * as z from "zod";
import { CONFIDENCE_LEVELS } from "#/lib/domain/findings/finding.ts";
import { FINDING_CATEGORIES, SEVERITIES } from "#/lib/domain/findings/severity.ts";
import { AgentError } from "#/lib/engine/agent/failure.ts";
import { createEnumSchema, toModelSchema } from "#/lib/engine/agent/json-schema.ts";

const sideSchema = createEnumSchema(["head", "base"]);
const severitySchema = createEnumSchema(SEVERITIES);
const nonEmptyStringSchema = z.string().trim().min(1);

const locationSchema = z.object({
  path: z.string(),
  side: sideSchema,
  start_line: z.int(),
  end_line: z.int(),
  line_text: z.string(),
});

const citationSchema = z.object({ path: z.string(), side: sideSchema, line: z.int(), quote: z.string() });

const lookupSchema = z.object({ text: z.string(), under: z.string() }); // `under` is the path to search.

// The model generates fields in order, so the evidence precedes the conclusion.
const findingSchema = locationSchema.extend({
  evidence: z.string(),
  assumptions: z.string(),
  lookups: z.array(lookupSchema).optional(),
  claim: nonEmptyStringSchema,
  confidence: createEnumSchema(CONFIDENCE_LEVELS),
  category: createEnumSchema(FINDING_CATEGORIES),
  severity: severitySchema,
  title: nonEmptyStringSchema,
  fix: z.string(),
  suggestion: z.string().nullable(),
  rests_on: z.string().optional(), // The id of the cited rule or lesson, or the path of the cited guideline.
  note_number: z.int().optional(),
});

/** The service limits a schema's property count, so reviewers and the critic share the one `findings` property. */
const reviewOrCritiqueSchema = z.object({
  kind: createEnumSchema(["review", "critique"]),
  opinions: z.array(
    z.object({
      number: z.int(),
      reason: nonEmptyStringSchema,
      opinion: createEnumSchema(["upheld", "rejected", "downgraded"]),
      severity: severitySchema,
    }),
  ),
  findings: z.array(findingSchema),
  handoff_notes: z.array(z.string()),
  positives: z.array(z.string()),
  walkthrough: z.string(),
});

const reviewSchema = reviewOrCritiqueSchema
  .omit({ opinions: true })
  .extend({ kind: createEnumSchema(["review"]) });

const critiqueSchema = reviewOrCritiqueSchema
  .pick({ opinions: true, findings: true })
  .extend({ kind: createEnumSchema(["critique"]) });

const amendmentSchema = z.object({
  title: z.string().trim(),
  claim: z.string().trim(),
  evidence: z.string().trim(),
  assumptions: z.string().trim(),
  fix: z.string().trim(),
});

const rulingSchema = z.object({
  number: z.int(),
  citations: z.array(citationSchema),
  reason: nonEmptyStringSchema,
  outcome: createEnumSchema(["keep", "drop", "note"]),
  severity: severitySchema,
  duplicate_of: z.int().nullable(),
  amended: amendmentSchema.nullable(),
  suggestion_holds: z.boolean(), // Whether the suggested code is a complete and correct fix.
});

const rulingsSchema = z.object({ kind: createEnumSchema(["rulings"]), rulings: z.array(rulingSchema) });

const recheckSchema = z.object({
  kind: createEnumSchema(["recheck"]),
  findings: z.array(
    z.object({
      number: z.int(),
      citations: z.array(citationSchema),
      stance: createEnumSchema(["none", "answers", "disputes"]), // How the new messages respond to the finding.
      status: createEnumSchema(["open", "fixed", "withdrawn", "deferred"]),
      has_moved: z.boolean(),
      reply: z.string(),
    }),
  ),
  answers: z.array(z.object({ number: z.int(), answer: z.string().trim() })),
});

/** All roles use one schema, because a different schema would miss the shared prompt cache. */
export const OUTPUT_SCHEMA = toModelSchema(
  z.object({ answer: z.union([reviewOrCritiqueSchema, rulingsSchema, recheckSchema]) }),
);

export function wrapResponseSchema<Value>(answerSchema: z.ZodType<Value>): z.ZodType<Value> {
  return z.object({ answer: answerSchema }).transform(({ answer }) => answer);
}

export const RESPONSE_SCHEMAS = {
  review: wrapResponseSchema(reviewSchema),
  critique: wrapResponseSchema(critiqueSchema),
  rulings: wrapResponseSchema(rulingsSchema),
  recheck: wrapResponseSchema(recheckSchema),
};

export type LocationOutput = z.infer<typeof locationSchema>;
export type LookupOutput = z.infer<typeof lookupSchema>;
export type AmendmentOutput = z.infer<typeof amendmentSchema>;
export type FindingOutput = z.infer<typeof findingSchema>;

type NumberedItem = { number: number };

/** Returns an error for each number in `expectedItems` that `actualItems` does not contain exactly once. */
export function validateNumberCoverage(
  itemName: string,
  expectedItems: NumberedItem[],
  actualItems: NumberedItem[],
): string[] {
  return expectedItems
    .filter(({ number }) => actualItems.filter((item) => item.number === number).length !== 1)
    .map(({ number }) => `Give exactly one ${itemName} for number ${number}.`);
}

/** Throws unless `items` has `number` exactly once, so that an omission is never treated as a ruling. */
export function getByNumber<Item extends NumberedItem>(number: number, items: Item[]): Item {
  const [item, duplicate] = items.filter((item) => item.number === number);
  if (!item || duplicate)
    throw new AgentError(`The response does not contain number ${number} exactly once.`);
  return item;
}
