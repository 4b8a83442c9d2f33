import { hash } from "node:crypto";
import { type DesiredWrite, findEffect } from "#/lib/domain/desired-state/desired-write.ts";
import type { DesiredReview } from "#/lib/domain/desired-state/review.ts";
import { sanitizeInlineMarkdown } from "#/lib/domain/markdown/markdown.ts";
import type { AttentionReason } from "#/lib/domain/pull/attention.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { ReviewStatus } from "#/lib/domain/pull/review-status.ts";
import type { GitHubWrite } from "#/lib/domain/pull/write.ts";
import { collectMergeInputs } from "./collect-inputs.ts";
import {
  areAllConditionsMet,
  CI_REPORT_TIMEOUT_SECONDS,
  evaluateMerge,
  hasMergeConsent,
  type MergeCondition,
  selectMergeMethod,
  WORKFLOW_QUEUE_TIMEOUT_SECONDS,
} from "./conditions.ts";
import type { MergeInputs } from "./inputs.ts";

export type MergePlan = {
  /** Null if merging is disabled or was not requested. */
  conditions: MergeCondition[] | null;
  /** Set instead of `conditions` if merging is enabled and was not requested. Only the dashboard shows them. */
  unrequestedConditions?: MergeCondition[];
  writes: DesiredWrite[];
  attentionReasons: AttentionReason[];
  /** The delay until a time-based condition can change, which triggers no webhook. */
  resyncDelaySeconds: number | null;
};

type MergeActions = Pick<MergePlan, "writes" | "attentionReasons">;

export const EMPTY_MERGE_PLAN: MergePlan = {
  conditions: null,
  writes: [],
  attentionReasons: [],
  resyncDelaySeconds: null,
};

const CONFLICT_POLL_SECONDS = 3;

export function isMergeEnabled({ merge, mode }: PullState["policy"]): boolean {
  return merge && mode !== "observe";
}

export function planMerge(
  pullState: PullState,
  reviewStatus: ReviewStatus | null,
  review: DesiredReview | null,
): MergePlan {
  const { policy, snapshot } = pullState;
  if (!isMergeEnabled(policy)) return { ...EMPTY_MERGE_PLAN, ...planDequeue(pullState) };
  const mergeInputs = collectMergeInputs(pullState, reviewStatus, review);
  const conditions = evaluateMerge(mergeInputs, policy);
  if (!mergeInputs.isOwnPullRequest && !mergeInputs.consent)
    return { ...EMPTY_MERGE_PLAN, unrequestedConditions: conditions, ...planDequeue(pullState) };

  // A `stuck` condition is escalated only after consent.
  const hasConsent = hasMergeConsent(conditions);
  const stuckConditions = conditions.filter(({ outcome }) => hasConsent && outcome === "stuck");
  if (!areAllConditionsMet(conditions)) {
    const { writes, attentionReasons } = planDequeue(pullState, mergeInputs);
    return {
      conditions,
      writes,
      attentionReasons: [
        ...attentionReasons,
        ...stuckConditions.map(({ name, reason }) => ({
          code: `merge_stuck:${name}` as const,
          text: reason,
        })),
      ],
      resyncDelaySeconds:
        hasConsent && !mergeInputs.isDraft ? computeResyncDelaySeconds(mergeInputs, pullState) : null,
    };
  }
  // The review and the App's check are sent first. The merge follows in a later sync, on a new snapshot.
  const isPublished = review === null && ["success", "skipped"].includes(snapshot.ownCheck?.conclusion ?? "");
  const isReadyToMerge = isPublished && snapshot.queueEntry === null;
  return { ...EMPTY_MERGE_PLAN, conditions, ...(isReadyToMerge && planMergeWrite(pullState, mergeInputs)) };
}

function planMergeWrite(pullState: PullState, mergeInputs: MergeInputs): MergeActions {
  const { snapshot, history, policy } = pullState;
  const { head, nodeId } = snapshot;
  const lastQueueEffect = history.effects.findLast(
    ({ status, write }) => status === "sent" && (write.kind === "enqueue" || write.kind === "dequeue"),
  );
  if (lastQueueEffect?.write.kind === "enqueue" && lastQueueEffect.write.head === head) {
    return {
      writes: [],
      attentionReasons: [
        {
          code: "removed_from_queue",
          text: "It was taken out of the merge queue, so Tribunal will not queue this commit again.",
        },
      ],
    };
  }

  const method = selectMergeMethod(mergeInputs, policy) ?? "merge";
  const write: GitHubWrite = mergeInputs.hasMergeQueue
    ? { kind: "enqueue", nodeId, head }
    : { kind: "merge", head, method };
  const key = `merge:${head}:${computeDigest([write, lastQueueEffect?.id, listMergeRetryInputs(pullState)])}`;
  const retryHint = `Once the cause is gone, \`@${pullState.appSlug} review\` tries again.`;
  return {
    writes: [{ key, write }],
    attentionReasons: listRejectionErrors(pullState, key).map((errorText) => ({
      code: "merge_refused",
      text: `GitHub refused the merge. ${retryHint} It said: ${errorText}`,
    })),
  };
}

/**
 * Returns the inputs of GitHub's branch rules and the id of the last writer action. A rejected merge is retried when
 * one of them changes.
 */
function listMergeRetryInputs({ snapshot, history }: PullState): unknown[] {
  const { baseRef, base, mergeState, reviews, checks, threads, requests } = snapshot;
  return [
    baseRef,
    base,
    mergeState,
    reviews.map(({ state }) => state),
    checks,
    threads.map(({ isResolved }) => isResolved),
    requests.map(({ eventId }) => eventId),
    history.acts.findLast(({ kind }) => kind !== "refused")?.id,
  ];
}

function computeDigest(value: unknown): string {
  return hash("sha256", JSON.stringify(value), "hex").slice(0, 12);
}

function listRejectionErrors({ history }: PullState, key: string): string[] {
  const storedEffect = findEffect(history, key);
  return storedEffect?.status === "refused" ? [sanitizeInlineMarkdown(storedEffect.error ?? "")] : [];
}

/**
 * Dequeues the `queueEntry` of `pullState` only if the App created it. A pending mergeability check (`hasConflicts` is
 * null) does not dequeue.
 */
function planDequeue(pullState: PullState, mergeInputs?: MergeInputs): MergeActions {
  const { snapshot, policy, appSlug } = pullState;
  const { queueEntry, nodeId } = snapshot;
  const isStillMergeable =
    mergeInputs &&
    areAllConditionsMet(
      evaluateMerge({ ...mergeInputs, hasConflicts: mergeInputs.hasConflicts ?? false }, policy),
    );
  if (queueEntry?.enqueuer.login !== `${appSlug}[bot]` || isStillMergeable)
    return { writes: [], attentionReasons: [] };
  const key = `dequeue:${queueEntry.id}`;
  return {
    writes: [{ key, write: { kind: "dequeue", nodeId } }],
    attentionReasons: listRejectionErrors(pullState, key).map((errorText) => ({
      code: "dequeue_refused",
      text: `It must not merge, and GitHub refused to take it out of the merge queue. It said: ${errorText}`,
    })),
  };
}

function computeResyncDelaySeconds(
  { hasConflicts, headAgeSeconds, ci, queuedRuns }: MergeInputs,
  { policy }: PullState,
): number | null {
  const deadlinesSeconds = [
    policy.ci_wait_seconds,
    ...(ci?.every(({ state }) => state === "skipped") ? [CI_REPORT_TIMEOUT_SECONDS] : []),
  ];
  const delaysSeconds = [
    ...deadlinesSeconds.map((deadlineSeconds) => deadlineSeconds - headAgeSeconds),
    ...queuedRuns.map(({ queuedSeconds }) => WORKFLOW_QUEUE_TIMEOUT_SECONDS - queuedSeconds),
    ...(hasConflicts === null ? [Math.max(CONFLICT_POLL_SECONDS, Math.min(headAgeSeconds / 10, 60))] : []),
  ].filter((delaySeconds) => delaySeconds > 0);
  return delaysSeconds.length > 0 ? Math.min(...delaysSeconds) : null;
}
