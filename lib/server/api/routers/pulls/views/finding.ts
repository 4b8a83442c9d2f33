import * as z from "zod";
import { toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import { FINDING_CATEGORIES, SEVERITIES } from "#/lib/domain/findings/severity.ts";
import type { PullHistory, TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import { timestampSchema } from "#/lib/server/api/schemas.ts";

const severitySchema = z.enum(SEVERITIES);
const sideSchema = z.enum(["head", "base"]);

export const locationResponseSchema = z
  .object({ path: z.string(), side: sideSchema, start: z.int(), end: z.int() })
  .describe("A 1-based, inclusive line range. Line 0 denotes the whole file.");

export const findingContentFields = {
  title: z.string(),
  category: z.enum(FINDING_CATEGORIES),
  claim: z.string(),
  evidence: z.string(),
  assumptions: z.string(),
  fix: z.string(),
  suggestion: z.string().nullable(),
  basis: z
    .discriminatedUnion("kind", [
      z.object({ kind: z.literal("lesson"), id: z.int(), text: z.string() }),
      z.object({ kind: z.literal("guideline"), path: z.string() }),
      z.object({ kind: z.literal("rule"), id: z.string(), severity: z.enum(SEVERITIES).optional() }),
    ])
    .optional()
    .describe("The rule, guideline or lesson that it is based on."),
};

export const findingResponseSchema = z.object({
  number: z.int(),
  status: z.enum([
    ...(["open", "fixed", "withdrawn", "deferred", "conceded", "dismissed"] as const),
    ...(["dropped", "noted", "merged", "unruled"] as const),
  ]),
  severity: severitySchema,
  location: locationResponseSchema,
  locatedAt: z.string().describe("The commit SHA that `location` refers to."),
  iteration: z.int().describe("The number of the iteration that raised the finding."),
  isEdited: z.boolean().describe("Whether a user edited the finding while its review was held."),
  mergedInto: z.int().nullable(),
  contested: z.string().nullable().describe("The reason why a user must resolve the finding."),
  ...findingContentFields,
  sources: z
    .array(
      z.object({
        raisedBy: z.string(),
        severity: severitySchema,
        location: locationResponseSchema,
        ...findingContentFields,
      }),
    )
    .describe("Each reviewer's original claim."),
  critique: z
    .object({
      opinion: z.enum(["upheld", "rejected", "downgraded"]),
      severity: severitySchema,
      reason: z.string(),
    })
    .nullable(),
  ruling: z
    .object({
      outcome: z.enum(["keep", "drop", "note"]),
      severity: severitySchema,
      reason: z.string(),
      citations: z.array(z.object({ path: z.string(), side: sideSchema, line: z.int(), quote: z.string() })),
      verified: z.boolean().describe("Whether every citation was found in the repository."),
    })
    .nullable(),
  remarks: z.array(z.string()).describe("Notes on where a deterministic rule overrode the judge's ruling."),
  history: z.array(
    z.object({
      id: z.int(),
      kind: z.string(),
      actor: z.string(),
      byPerson: z.boolean(), // Whether a user, and not an iteration, caused the event.
      text: z.string(),
      severity: severitySchema.nullable().describe("The severity that a user set."),
      iteration: z.int().nullable(),
      at: timestampSchema,
    }),
  ),
});

export type FindingResponse = z.infer<typeof findingResponseSchema>;

export function toFindingResponse(finding: TrackedFinding, { iterations }: PullHistory): FindingResponse {
  const findIterationNumber = (id: number | null): number | null =>
    iterations.find((iteration) => iteration.id === id)?.number ?? null;
  const { status, locatedAt, raisedIn: raisedIterationId, progress, events } = finding;
  return {
    ...finding.original,
    ...toFindingContent(finding),
    status,
    locatedAt,
    isEdited: finding.textEdits !== null,
    iteration: findIterationNumber(raisedIterationId) ?? 0,
    contested: status === "open" ? progress.contested : null,
    history: events.map(({ iterationId, createdAt, ...event }) => ({
      ...event,
      byPerson: iterationId === null,
      iteration: findIterationNumber(iterationId),
      at: createdAt.toISOString(),
    })),
  };
}
