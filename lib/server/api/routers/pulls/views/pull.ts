import * as z from "zod";
import type { StageUsage } from "#/db/queries/details/stage-usage.ts";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { describeAct } from "#/lib/domain/pull/describe-act.ts";
import { findActivePause } from "#/lib/domain/pull/pull-state.ts";
import { getReplacedDecision } from "#/lib/domain/pull/replaced-decision.ts";
import {
  computeReviewStatus,
  findDecidingOverride,
  findLatestReview,
  listConfirmations,
} from "#/lib/domain/pull/review-status.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { PullContext, PullHistory } from "#/lib/domain/records/pull-history.ts";
import { statusResponseSchema } from "#/lib/server/api/routers/pulls/pull-status.ts";
import { timestampSchema } from "#/lib/server/api/schemas.ts";
import { findingResponseSchema, toFindingResponse } from "./finding.ts";
import { iterationResponseSchema, toIterationResponse, verdictResponseSchema } from "./iteration.ts";
import { respondResultResponseSchema, toRespondResultResponse } from "./response.ts";
import { spendingResponseSchema, sumUsage } from "./spending.ts";
import { toWriteResponse, writeResponseSchema } from "./write.ts";

const actResponseSchema = z.object({
  id: z.int(),
  kind: z.string(),
  actor: z.string(),
  head: z.string(),
  findings: z.array(z.int()),
  summary: z.string().describe("The text that follows the actor's login."),
  reason: z.string().nullable(),
  url: z.string().nullable(),
  at: timestampSchema,
});

export const pullResponseSchema = z.object({
  id: z.int(),
  repository: z.object({ id: z.int(), owner: z.string(), name: z.string() }),
  number: z.int(),
  trialId: z.int().nullable().describe("The trial's ID, or null outside a trial. A trial posts nothing."),
  url: z.string(),
  title: z
    .string()
    .nullable()
    .describe("The title. Like `author` and `head`, it is null until the first sync."),
  author: z.string().nullable(),
  state: z.enum(["open", "closed", "merged"]),
  isDraft: z.boolean().nullable(),
  level: z.enum(["read", "write", "admin"]).describe("Your access level on the repository."),
  status: statusResponseSchema,
  isPaused: z.boolean(),
  head: z.string().nullable(),
  baseRef: z.string().nullable(),
  verdict: verdictResponseSchema
    .nullable()
    .describe("The verdict. Like `decision`, it is null until the head commit is reviewed."),
  decision: z.enum(DECISIONS).nullable(),
  isConcluding: z
    .boolean()
    .describe("Whether a review of the head commit has ended and `decision` is pending."),
  override: z
    .object({
      actor: z.string(),
      reason: z.string().nullable(),
      replaced: z.enum(DECISIONS),
      at: timestampSchema,
    })
    .nullable()
    .describe("The user's override that set `decision`, or null."),
  confirmedBy: z.array(z.string()),
  check: z.object({ conclusion: z.string().nullable(), title: z.string(), summary: z.string() }).nullable(),
  attention: z
    .array(z.string())
    .describe("The reasons why the pull request needs a user's attention, as Markdown."),
  syncedAt: timestampSchema.nullable().describe("The time of the last sync with GitHub."),
  isMergeEnabled: z.boolean(),
  mergeConditions: z
    .array(
      z.object({
        name: z.string(),
        outcome: z.enum(["met", "waiting", "unmet", "stuck"]),
        reason: z.string(),
      }),
    )
    .nullable()
    .describe("The merge conditions as of `syncedAt`. Null if merging was disabled."),
  spending: spendingResponseSchema,
  iterations: z.array(iterationResponseSchema),
  findings: z.array(findingResponseSchema),
  responses: z.array(respondResultResponseSchema),
  writes: z.array(writeResponseSchema).describe("The sent and pending writes to GitHub."),
  acts: z.array(actResponseSchema).describe("The actions of users."),
});

export type PullResponse = z.infer<typeof pullResponseSchema>;
export type ActResponse = z.infer<typeof actResponseSchema>;

export function toPullResponse(
  { pull, repository, level }: PullContext & { level: AccessLevel },
  history: PullHistory,
  stageUsage: StageUsage[],
  githubUrl: string,
): Omit<PullResponse, "status" | "isMergeEnabled"> {
  const number = pull.trialOf ?? pull.number;
  const url = `${githubUrl}/${repository.owner}/${repository.name}/pull/${number}`;
  return {
    ...pull,
    attention: pull.attentionReasons,
    syncedAt: pull.syncedAt?.toISOString() ?? null,
    repository,
    number,
    url,
    level,
    isPaused: findActivePause(history) !== null,
    isConcluding: isDecisionPending(pull, history),
    ...getOverrideAndConfirmations(pull, history),
    spending: sumUsage(stageUsage),
    iterations: [...history.iterations, ...history.respondIterations]
      .toSorted((a, b) => a.number - b.number)
      .map((iteration) => toIterationResponse(iteration, stageUsage)),
    findings: history.findings.map((finding) => toFindingResponse(finding, history)),
    responses: history.respondIterations.map((iteration) =>
      toRespondResultResponse(iteration, history, pull),
    ),
    writes: history.effects.map((effect) => toWriteResponse(effect, url)),
    acts: history.acts.map((pullAction) => ({
      ...pullAction,
      summary: describeAct(pullAction),
      url: pullAction.origin?.url ?? null,
      at: pullAction.createdAt.toISOString(),
    })),
  };
}

/** `pull.decision` is not updated until the first sync after a review ends. */
function isDecisionPending({ decision, head, syncedAt }: PullRow, history: PullHistory): boolean {
  const latestReview = findLatestReview(history);
  if (decision !== null || !syncedAt || !latestReview?.endedAt) return false;
  return latestReview.head === head && latestReview.endedAt > syncedAt;
}

function getOverrideAndConfirmations(
  pull: PullRow,
  history: PullHistory,
): Pick<PullResponse, "override" | "confirmedBy"> {
  const latestReview = findLatestReview(history);
  if (!latestReview || pull.decision === null) return { override: null, confirmedBy: [] };
  const { computedDecision } = computeReviewStatus(latestReview, history, latestReview.policy);
  const decidingOverride = findDecidingOverride(latestReview, history.acts, pull.decision);
  return {
    override: decidingOverride && {
      ...decidingOverride,
      replaced: getReplacedDecision(decidingOverride, computedDecision),
      at: decidingOverride.createdAt.toISOString(),
    },
    confirmedBy: [...new Set(listConfirmations(latestReview, history).map(({ actor }) => actor))],
  };
}
