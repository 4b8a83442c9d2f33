import * as z from "zod";
import type { Db } from "#/db/database.ts";
import { loadPullStatusRows, type PullStatusRows } from "#/db/queries/lists/pull-summaries.ts";
import { computePullStatus } from "#/lib/domain/pull/compute-status.ts";
import { findDecidingOverride } from "#/lib/domain/pull/review-status.ts";
import { LABEL_BY_STATUS_CODE, type PullStatus, type StatusCode } from "#/lib/domain/pull/status-codes.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";

type StatusRow = PullStatusRows["pulls"][number];

export const statusResponseSchema = z.object({
  code: z.enum(Object.keys(LABEL_BY_STATUS_CODE) as StatusCode[]),
  label: z.string(),
  causes: z.array(z.string()).describe("The causes of the status, as Markdown"),
  nextStep: z.string().nullable().describe("What a user can do, or what happens next, as Markdown"),
}) satisfies z.ZodType<PullStatus>;

/** The caller must have checked the viewer's access to `pullIds`. */
export async function loadPullStatuses(db: Db, pullIds: number[]): Promise<Map<number, PullStatus>> {
  if (pullIds.length === 0) return new Map();
  const rows = await loadPullStatusRows(db, pullIds);
  return new Map(rows.pulls.map((row) => [row.id, toPullStatus(row, rows)]));
}

export function toPullStatus(row: StatusRow, rows: PullStatusRows): PullStatus {
  const isSamePull = ({ pullId }: { pullId: number }): boolean => pullId === row.id;
  const heldEffect = rows.heldEffects.find(isSamePull);
  const reviews = rows.finishedReviews.filter(isSamePull);
  const firstFailedIndex =
    reviews.findLastIndex(({ status, head }) => status !== "incomplete" || head !== row.head) + 1;
  return computePullStatus({
    ...row,
    isActionable: row.state === "open" && row.trialId === null,
    isDraft: row.isDraft === true,
    isOverridden: findOverride(row, rows) !== null,
    activeIteration: rows.activeIterations.find(isSamePull) ?? null,
    pendingApproval: heldEffect ? (heldEffect.write.kind === "create-commits" ? "fixes" : "review") : null,
    pauseScope: row.isPaused ? "pull" : row.repositoryPausedAt && "repository",
    failedAttempts: reviews.slice(firstFailedIndex).map(({ failures }) => failures),
  });
}

/** Returns the override that set the row's `decision`, if any. */
export function findOverride({ id, decision }: StatusRow, rows: PullStatusRows): ActionRow | null {
  const review = rows.overriddenReviews.find(({ pullId }) => pullId === id);
  return review && decision ? findDecidingOverride(review, review.overrides, decision) : null;
}
