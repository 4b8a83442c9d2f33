import { findEffect } from "#/lib/domain/desired-state/desired-write.ts";
import { isAnsweredByImport } from "#/lib/domain/pull/imported.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { isFinished } from "#/lib/domain/pull/review-status.ts";
import type { FeedbackRow } from "#/lib/domain/records/feedback.ts";
import type { IterationSummary } from "#/lib/domain/records/pull-history.ts";
import { isSilent } from "./action.ts";
import type { FeedbackItem } from "./feedback.ts";

/**
 * The status of a respond iteration's commits. `superseded`: the head changed before the push, so the iteration's
 * feedback is pending again.
 */
export type PushStatus =
  | { kind: "no-commits" | "pending" | "superseded" }
  | { kind: "pushed"; shas: string[] }
  | { kind: "blocked"; reason: string };

export type RespondResult = {
  iteration: IterationSummary;
  pushStatus: PushStatus;
  itemResults: { feedbackItem: FeedbackItem; answer: FeedbackRow | null }[]; // One per item of the iteration.
};

type RespondState = Pick<PullState, "history" | "snapshot" | "policy">;

const MAX_PUSH_LAG_MS = 5 * 60_000;

export function buildResponseEffectKeys({
  number,
}: Pick<IterationSummary, "number">): Record<"commits" | "push" | "replies" | "plainReplies", string> {
  return {
    commits: `commits:${number}`,
    push: `push:${number}`,
    replies: `replies:${number}`,
    plainReplies: `replies:${number}:plain`,
  };
}

/** Returns the results of the finished respond iterations in `pullState` that are not superseded, oldest first. */
export function listRespondResults(pullState: RespondState): RespondResult[] {
  const { respondIterations, feedback } = pullState.history;
  return respondIterations
    .filter(isFinished)
    .map((iteration) => ({
      iteration,
      pushStatus: computePushStatus(iteration, pullState),
      itemResults: iteration.triggers.asks.map((feedbackItem) => ({
        feedbackItem,
        answer:
          feedback.find(({ iterationId, key }) => iterationId === iteration.id && key === feedbackItem.key) ??
          null,
      })),
    }))
    .filter(({ pushStatus }) => pushStatus.kind !== "superseded");
}

export function listAnsweredKeys(pullState: RespondState): string[] {
  const { history } = pullState;
  const answeredFixActs = history.acts.filter(
    ({ kind, source }) => kind === "fix" && isAnsweredByImport(history, source),
  );
  return [
    ...listRespondResults(pullState).flatMap(({ itemResults }) =>
      itemResults.map(({ feedbackItem }) => feedbackItem.key),
    ),
    ...answeredFixActs.flatMap(({ id, findings }) => [
      `fix:${id}`,
      ...findings.map((number) => `fix:${id}:${number}`),
    ]),
  ];
}

/** Whether `respondResult` has no unsent replies. */
export function areRepliesDelivered(respondResult: RespondResult, { history }: RespondState): boolean {
  const effectKeys = buildResponseEffectKeys(respondResult.iteration);
  const [repliesStatus, plainRepliesStatus] = [effectKeys.replies, effectKeys.plainReplies].map(
    (key) => findEffect(history, key)?.status,
  );
  const hasNoReplies = respondResult.itemResults.every(({ answer }) => isSilent(answer));
  return (
    hasNoReplies ||
    repliesStatus === "sent" ||
    plainRepliesStatus === "sent" ||
    plainRepliesStatus === "refused"
  );
}

/**
 * True until the replies of `respondResult` are sent and the snapshot shows the push, which can lag by up to
 * `MAX_PUSH_LAG_MS`.
 */
export function isResponseInProgress(
  respondResult: RespondResult,
  pullState: RespondState & Pick<PullState, "now">,
): boolean {
  const { history, snapshot, now } = pullState;
  const pushedAtMs =
    findEffect(history, buildResponseEffectKeys(respondResult.iteration).push)?.sentAt?.getTime() ?? 0;
  const isSnapshotBehindPush =
    respondResult.iteration.head === snapshot.head && now.getTime() - pushedAtMs < MAX_PUSH_LAG_MS;
  return isSnapshotBehindPush || !areRepliesDelivered(respondResult, pullState);
}

export function computePushStatus(
  iteration: IterationSummary,
  {
    history,
    snapshot,
    policy,
  }: Pick<RespondState, "history" | "policy"> & { snapshot: { head: string | null } },
): PushStatus {
  const effectKeys = buildResponseEffectKeys(iteration);
  const [commitsEffect, pushEffect, ...replyEffects] = [
    effectKeys.commits,
    effectKeys.push,
    effectKeys.replies,
    effectKeys.plainReplies,
  ].map((key) => findEffect(history, key));
  if (pushEffect?.status === "sent") return { kind: "pushed", shas: commitsEffect?.shas ?? [] };
  if (iteration.commits.length === 0) return { kind: "no-commits" };
  if (commitsEffect?.status === "rejected") {
    const { actor = "A user", reason } =
      history.acts.find(({ detail }) => detail.hold?.key === effectKeys.commits) ?? {};
    return { kind: "blocked", reason: `${actor} rejected the fix${reason ? `: ${reason}` : "."}` };
  }

  // `branch_moved` is not a permanent failure: GitHub can return it before the snapshot shows the competing commit.
  const failedEffect = [commitsEffect, pushEffect].find(
    (effect) => effect?.status === "refused" && effect.errorCode !== "branch_moved",
  );
  if (failedEffect) return { kind: "blocked", reason: `GitHub refused the commit: ${failedEffect.error}` };
  const disabledStatus: PushStatus = {
    kind: "blocked",
    reason: "Responding was switched off before the commit was pushed.",
  };
  if (replyEffects.some((effect) => effect?.status === "sent")) return disabledStatus;
  const wasRestarted = history.respondIterations.some(({ number }) => number > iteration.number);
  if (snapshot.head !== iteration.head || wasRestarted) return { kind: "superseded" };
  const isRequested = iteration.triggers.asks.every(({ kind }) => kind === "order");
  return policy.respond || (policy.fix_on_request && isRequested) ? { kind: "pending" } : disabledStatus;
}
