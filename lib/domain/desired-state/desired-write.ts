import type { GitHubWrite } from "#/lib/domain/pull/write.ts";
import type { EffectRow, ReviewMetadata } from "#/lib/domain/records/effect.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";

/** A write that is part of the desired state. `key` is its idempotency key. */
export type DesiredWrite = {
  key: string;
  write: GitHubWrite;
  reviewMetadata?: ReviewMetadata;
  /** Requires a user's approval before it is sent. */
  isHeld?: boolean;
  /** GitHub's current value differs, so the write is sent again even if its status is `sent`. */
  isOverwritten?: boolean;
};

export function findEffect({ effects }: PullHistory, key: string): EffectRow | undefined {
  return effects.find((effect) => effect.key === key);
}

export function listSentReviews({
  effects,
}: PullHistory): (EffectRow & { reviewMetadata: ReviewMetadata })[] {
  return effects.flatMap((effect) =>
    effect.status === "sent" && effect.reviewMetadata
      ? { ...effect, reviewMetadata: effect.reviewMetadata }
      : [],
  );
}

export function getPostedFindingNumbers(history: PullHistory): Set<number> {
  return new Set(listSentReviews(history).flatMap(({ reviewMetadata }) => reviewMetadata.findings));
}

export function buildDismissalKey(reviewId: number | null): string {
  return `dismiss:${reviewId}`;
}

/** The effect key for resolving or reopening a thread in response to finding event `eventId`. */
export function buildThreadKey(eventId: number): string {
  return `thread:${eventId}`;
}

/**
 * Lists the `effects` with status `refused` that a review request retries.
 * Excludes commits that GitHub rejected: their reply has already reported the failure, so they must not be pushed
 * later.
 */
export function listRetriableRefusedEffects({ effects }: PullHistory): EffectRow[] {
  const retriableKinds: GitHubWrite["kind"][] = ["review", "dismiss-review", "check", "summary"];
  return effects.filter(
    ({ status, write, reviewMetadata }) =>
      status === "refused" &&
      retriableKinds.includes(write.kind) &&
      (write.kind !== "review" || reviewMetadata),
  );
}

/**
 * Whether an effect's `status` is `pending` and its `attempts` have reached the escalation threshold. Retries continue.
 */
export function hasReachedAttemptThreshold({ status, attempts }: EffectRow): boolean {
  return status === "pending" && attempts >= 8;
}
