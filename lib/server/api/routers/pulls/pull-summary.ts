import * as z from "zod";
import type { Db } from "#/db/database.ts";
import { listUnfixedFindings, loadPullStatusRows } from "#/db/queries/lists/pull-summaries.ts";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { countBySeverity, SEVERITIES } from "#/lib/domain/findings/severity.ts";
import { formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";
import { describeWrite } from "#/lib/domain/pull/describe-write.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import { idSchema, timestampSchema } from "#/lib/server/api/schemas.ts";
import { findOverride, statusResponseSchema, toPullStatus } from "./pull-status.ts";
import { pullRefSchema, repositoryRefSchema } from "./references.ts";

const holdSummarySchema = z.object({
  id: idSchema,
  of: z.enum(["review", "fixes"]), // The kind of write that is held.
  description: z.string().describe("The effect on GitHub of approving the held write"),
  heldAt: timestampSchema,
});

export const pullSummarySchema = pullRefSchema.extend({
  repository: repositoryRefSchema,
  author: z.string().nullable(),
  state: z.enum(["open", "closed", "merged"]),
  isDraft: z.boolean().nullable(),
  updatedAt: timestampSchema,
  verdict: z.enum(["PASS", "NEEDS_CHANGES", "INCOMPLETE"]).nullable(),
  decision: z.enum(DECISIONS).nullable().describe("The decision for the head commit, after any override"),
  overriddenBy: z.string().nullable().describe("The login of the user whose override set `decision`"),
  isSkipped: z
    .boolean()
    .describe(
      "Whether the review of the head commit was skipped, because the policy excludes it or no file is readable",
    ),
  unfixed: z
    .record(z.enum(SEVERITIES), z.int())
    .describe("The counts of open and deferred findings, by severity"),
  work: z
    .enum(["queued", "waiting", "review", "respond"])
    .nullable()
    .describe("The active iteration's status, or its kind while it runs"),
  status: statusResponseSchema,
  holds: z.array(holdSummarySchema),
  attention: z
    .array(z.string())
    .describe("The reasons why the pull request needs a user's attention, as Markdown"),
});

type PullSummary = z.infer<typeof pullSummarySchema> & { cursor: string };

export async function loadPullSummaries(db: Db, pullIds: number[]): Promise<PullSummary[]> {
  if (pullIds.length === 0) return [];
  const [rows, findings] = await Promise.all([
    loadPullStatusRows(db, pullIds),
    listUnfixedFindings(db, pullIds),
  ]);
  const { pulls, activeIterations, heldEffects } = rows;
  return pulls.map((row) => {
    const isSamePull = ({ pullId }: { pullId: number }): boolean => pullId === row.id;
    const activeIteration = activeIterations.find(isSamePull);
    return {
      ...row,
      updatedAt: (row.updatedAt as Date).toISOString(),
      status: toPullStatus(row, rows),
      overriddenBy: findOverride(row, rows)?.actor ?? null,
      isSkipped: row.check?.conclusion === "skipped",
      unfixed: countBySeverity(findings.filter(isSamePull)),
      work:
        activeIteration?.status === "queued" || activeIteration?.status === "waiting"
          ? activeIteration.status
          : (activeIteration?.kind ?? null),
      holds: heldEffects.filter(isSamePull).map(toHoldSummary),
    };
  });
}

function toHoldSummary({ id, write, createdAt }: EffectRow): z.infer<typeof holdSummarySchema> {
  const heldAt = createdAt.toISOString();
  return write.kind === "create-commits"
    ? { id, heldAt, of: "fixes", description: `Push ${formatCountWithNoun(write.commits.length, "commit")}` }
    : { id, heldAt, of: "review", description: describeWrite(write) };
}
