import * as z from "zod";
import type { ListedFinding } from "#/db/queries/lists/findings.ts";
import { toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import { isWithheld } from "#/lib/domain/findings/hold.ts";
import { FINDING_OUTCOMES, getFindingOutcome } from "#/lib/domain/findings/outcome.ts";
import { pullRefSchema, repositoryRefSchema } from "#/lib/server/api/routers/pulls/references.ts";
import { findingContentFields, findingResponseSchema } from "#/lib/server/api/routers/pulls/views/finding.ts";
import { idSchema, timestampSchema } from "#/lib/server/api/schemas.ts";

export const findingSummarySchema = z.object({
  id: idSchema,
  ...findingResponseSchema.pick({
    number: true,
    status: true,
    severity: true,
    location: true,
    locatedAt: true,
  }).shape,
  outcome: z
    .enum(FINDING_OUTCOMES)
    .nullable()
    .describe("The finding's outcome in Insights. Null if `status` is `merged` or `unruled`."),
  ...findingContentFields,
  isWithheld: z.boolean().describe("Whether its review is pending approval or was rejected."),
  reviewers: z.array(z.string()).describe("The reviewers and tools that raised it."),
  reactions: z
    .object({ thumbsUp: z.int(), thumbsDown: z.int() })
    .describe("The reaction counts of the finding's inline comment."),
  threadUrl: z
    .string()
    .nullable()
    .describe(
      "The URL of the finding's GitHub thread, or of its review if no thread is known. Null unless it was posted.",
    ),
  raisedAt: timestampSchema.describe("When the iteration that raised it was queued."),
  repository: repositoryRefSchema,
  pull: pullRefSchema.extend({
    author: z.string().nullable(),
    state: z.enum(["open", "closed", "merged"]),
    url: z.string(),
  }),
});

export type FindingSummary = z.infer<typeof findingSummarySchema>;

export function toFindingSummary(
  { finding, pull, repository, raisedAt, reviewId }: ListedFinding,
  githubUrl: string,
): FindingSummary {
  const { id, number, status, locatedAt, original, comment } = finding;
  const pullUrl = `${githubUrl}/${repository.owner}/${repository.name}/pull/${pull.number}`;
  const reviewUrl = reviewId === null ? null : `${pullUrl}#pullrequestreview-${reviewId}`;
  return {
    ...toFindingContent(finding),
    id,
    number,
    status,
    locatedAt,
    isWithheld: isWithheld(finding),
    outcome: getFindingOutcome(status, pull.state),
    reviewers: [...new Set(original.sources.map(({ raisedBy }) => raisedBy))],
    reactions: comment ?? { thumbsUp: 0, thumbsDown: 0 },
    threadUrl: comment ? `${pullUrl}#discussion_r${comment.id}` : reviewUrl,
    raisedAt: raisedAt.toISOString(),
    repository,
    pull: { ...pull, url: pullUrl },
  };
}
