import type { EffectPlan } from "#/lib/domain/desired-state/plan-effects.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { APP_LOGIN, buildEffect, buildThread } from "#/test/support/pull-conversation.ts";
import { buildReview } from "#/test/support/pull-state.ts";

const REVIEW_STATE_BY_EVENT = {
  APPROVE: "APPROVED",
  REQUEST_CHANGES: "CHANGES_REQUESTED",
  COMMENT: "COMMENTED",
};

/**
 * Returns `pullState` after each planned effect was held, rejected (if its kind is in `rejectedWriteKinds`) or sent.
 */
export function storeEffects(
  pullState: PullState,
  { upserts, staleIds }: EffectPlan,
  rejectedWriteKinds: string[],
) {
  const snapshot = structuredClone(pullState.snapshot);
  let effects = pullState.history.effects.map((effect) =>
    staleIds.includes(effect.id) ? { ...effect, status: "stale" } : effect,
  );
  for (const { key, write, reviewMetadata, status: plannedStatus } of upserts) {
    const storedEffect =
      effects.find((effect) => effect.key === key) ?? buildEffect(key, { id: effects.length + 1 });
    const sendStatus = rejectedWriteKinds.includes(write.kind) ? "refused" : "sent";
    const status = plannedStatus === "held" ? "held" : sendStatus;
    effects = [
      ...effects.filter((effect) => effect !== storedEffect),
      { ...storedEffect, write, reviewMetadata, status, githubId: storedEffect.id },
    ];
    if (status === "sent") applyWrite(snapshot, write, storedEffect.id);
  }
  return { ...pullState, snapshot, history: { ...pullState.history, effects } };
}

/** Applies `write` to the snapshot's `reviews` and `threads`, if the planning functions read its result from them. */
function applyWrite({ reviews, threads }: PullState["snapshot"], write, githubId: number) {
  if (write.kind === "dismiss-review") reviews.find(({ id }) => id === write.reviewId).state = "DISMISSED";
  if (write.kind === "resolve-thread")
    threads.find(({ id }) => id === write.threadId).isResolved = write.resolved;
  if (write.kind !== "review") return;
  const reviewState = REVIEW_STATE_BY_EVENT[write.event];
  reviews.push(
    buildReview(APP_LOGIN, { id: githubId, isAuthoredByApp: true, state: reviewState, commit: write.head }),
  );
  for (const { body } of write.comments)
    threads.push(buildThread([[APP_LOGIN, body]], { id: `T_${threads.length + 1}` }));
}
