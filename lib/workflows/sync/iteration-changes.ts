import { buildPullMetadata } from "#/lib/adapters/github/pull-metadata.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import type { HistoryChange, NewIteration } from "#/lib/domain/pull/history-change.ts";
import { findFindingThread } from "#/lib/domain/pull/markers.ts";
import type { IterationPlan } from "#/lib/domain/pull/plan-iteration.ts";
import { isActorListed, isWriter, type PullState } from "#/lib/domain/pull/pull-state.ts";
import type { InputSnapshot, IterationTriggers } from "#/lib/domain/records/iteration.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";
import { canPush } from "#/lib/domain/respond/ownership.ts";
import { getTextAuthors } from "#/lib/domain/tickets/text-authors.ts";

/** A stopped iteration that is still queued is deleted and its number reused, so that a burst of pushes counts as one. */
export async function planIterationChanges(
  pullState: PullState,
  { stop, start }: IterationPlan,
): Promise<HistoryChange[]> {
  const { pull, snapshot, history, policy } = pullState;
  const changes: HistoryChange[] = [];
  const deletedIteration = stop?.iteration.status === "queued" ? stop.iteration : null;
  if (deletedIteration) changes.push({ kind: "delete-iteration", id: deletedIteration.id });
  else if (stop) changes.push({ kind: "stop-iteration", id: stop.iteration.id, reason: stop.reason });
  if (!start) return changes;

  const newIteration: NewIteration = {
    pullId: pull.id,
    number: deletedIteration?.number ?? getNextIterationNumber(history),
    kind: start.triggers.trigger === "feedback" ? "respond" : "review",
    head: snapshot.head,
    baseRef: snapshot.baseRef,
    baseKey: snapshot.baseKey,
    policy,
    dueAt: start.dueAt,
    ...(await maskStrings({
      triggers: start.triggers,
      inputSnapshot: buildInputSnapshot(pullState, start.triggers),
    })),
  };
  return [...changes, { kind: "insert-iteration", values: newIteration }];
}

/** Uses the highest number instead of the row count, because a restore can leave gaps. */
export function getNextIterationNumber({ iterations, respondIterations }: PullHistory): number {
  return Math.max(iterations.at(-1)?.number ?? 0, respondIterations.at(-1)?.number ?? 0) + 1;
}

export function buildInputSnapshot(pullState: PullState, { messages }: IterationTriggers): InputSnapshot {
  const { snapshot, history, pull, policy } = pullState;
  const isNewReply = (commentId: number): boolean => messages.some(({ key }) => key === `reply:${commentId}`);
  const threadEntries = history.findings
    .filter(({ status }) => status === "open" || status === "withdrawn")
    .map(({ number }) => {
      const replies = findFindingThread(snapshot, pull.nonce, number)?.comments.slice(1) ?? [];
      const earlierReplies = replies.filter(
        ({ id, isAuthoredByApp, author }) =>
          !isNewReply(id) && (isAuthoredByApp || !author.isBot || author.login === snapshot.author.login),
      );
      return [
        number,
        earlierReplies
          .slice(-10)
          .map(({ author, body }) => ({ author: author.login, body: body.slice(0, 2_000) })),
      ];
    });
  return {
    subject: buildPullMetadata(
      snapshot,
      ({ isAuthoredByApp, author }) =>
        !isAuthoredByApp && (!author.isBot || isActorListed(policy.trusted_bots, author)),
    ),
    textAuthors: getTextAuthors(snapshot, policy, isWriter(pullState, snapshot.author)),
    base: snapshot.base,
    defaultHead: snapshot.repository.defaultHead,
    canPush: canPush({ snapshot }),
    threads: Object.fromEntries(threadEntries),
  };
}
