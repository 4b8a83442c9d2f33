import { publishPullChange } from "#/db/changes.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import {
  GitHubClientError,
  GitHubGraphqlError,
  GitHubRateLimitError,
  GitHubUnauthorizedError,
  GitHubWriteThrottledError,
} from "#/lib/adapters/github/errors.ts";
import { BranchMovedError } from "#/lib/adapters/github/move-branch.ts";
import { hasReachedAttemptThreshold } from "#/lib/domain/desired-state/desired-write.ts";
import { SENT_EFFECT_COLUMNS } from "#/lib/domain/desired-state/plan-effects.ts";
import { hasMarker, SUMMARY_KEY } from "#/lib/domain/pull/markers.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { GitHubWrite } from "#/lib/domain/pull/write.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import { openRepositoryMirror } from "#/lib/workflows/mirror.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { buildCommitContents } from "#/lib/workflows/sync/commit-content.ts";
import { acquireEffectLease, GITHUB_TIMEOUT_MS, isNonIdempotent } from "./lease.ts";

/** Each of these writes changes the desired state. */
const RESYNC_WRITE_KINDS: GitHubWrite["kind"][] = [
  "create-commits",
  "move-branch",
  "merge",
  "enqueue",
  "dequeue",
];

/** The attempt count at which an error that matches `isPossiblyPermanent` is treated as permanent. */
const MAX_ATTEMPTS = 3;

/**
 * Sends `dueEffects`, and returns whether to sync again. Sending stops at a rejected write, because later writes assume
 * that it succeeded, and at a lost lease, because `pullState` is then stale.
 */
export async function sendEffects(
  services: Services,
  github: InstallationClient,
  pullState: PullState,
  dueEffects: EffectRow[],
  signal: AbortSignal,
): Promise<boolean> {
  const { db, jobs, log, now } = services;
  const failures: { failedEffect: EffectRow; error: unknown }[] = [];
  for (const row of dueEffects) {
    signal.throwIfAborted();
    if (failures.some(({ failedEffect }) => !canSendAfterFailure(failedEffect, row.write))) continue;
    const lease = await acquireEffectLease(services, row, pullState.now);
    if (!lease) {
      if (row.error) {
        failures.push({
          failedEffect: row,
          error: new Error(
            `Effect ${row.key} has an unknown result and is not retried within ${GITHUB_TIMEOUT_MS} ms. Last error: ${row.error}`,
          ),
        });
        continue;
      }
      await jobs.enqueue(db, "sync", row.pullId, {
        dueAt: new Date(now().getTime() + GITHUB_TIMEOUT_MS / 4),
      });
      return false;
    }
    try {
      const resultColumns = await lease.runWithRenewal((leaseSignal) =>
        sendEffect(services, github, pullState, row, leaseSignal),
      );
      if (!(await lease.release({ ...resultColumns, ...SENT_EFFECT_COLUMNS, sentAt: now() }))) return true;
      await publishPullChange(db, row.pullId);
      log.info({ pull: pullState.snapshot.url, key: row.key }, `Sent: ${row.write.kind}`);
    } catch (error) {
      const shouldCountAttempt =
        !(error instanceof GitHubRateLimitError) || error instanceof GitHubWriteThrottledError;
      const attemptCount = row.attempts + Number(shouldCountAttempt);
      const isRejected =
        error instanceof GitHubClientError ||
        (isPossiblyPermanent(error, row.write) && attemptCount >= MAX_ATTEMPTS);
      const isResultUnknown = !(
        isRejected ||
        error instanceof GitHubRateLimitError ||
        error instanceof GitHubUnauthorizedError
      );
      const claimedAt = isResultUnknown && isNonIdempotent(row) ? now() : null;
      const status = isRejected ? "refused" : "pending";
      const errorCode = error instanceof BranchMovedError ? "branch_moved" : null;
      const isStored = await lease.release({
        errorCode,
        status,
        attempts: attemptCount,
        claimedAt,
        error: (error as Error).message,
      });
      if (isRejected || !isStored) return true;
      if (error instanceof GitHubRateLimitError) throw error;
      failures.push({ failedEffect: row, error });
    }
  }
  if (failures[0]) throw failures[0].error;

  // `reviewMetadata === null` marks the reply of a respond iteration, which can unblock a merge or the next iteration.
  // Inline comments create threads, whose URLs the next sync adds to the summary.
  const needsResync = ({ write, reviewMetadata }: EffectRow): boolean =>
    write.kind === "review" &&
    (reviewMetadata === null || write.comments.length > 0 || pullState.policy.notify.length > 0);
  return dueEffects.some(
    (row) =>
      RESYNC_WRITE_KINDS.includes(row.write.kind) || needsResync(row) || hasReachedAttemptThreshold(row),
  );
}

/**
 * Returns whether `write` may be sent after the failure of `failedEffect`. Summaries and non-passing checks always may.
 * Approvals and passing checks wait until `failedEffect` reaches the attempt threshold, or indefinitely if
 * `failedEffect` is a review.
 */
function canSendAfterFailure(failedEffect: EffectRow, write: GitHubWrite): boolean {
  const hasReviewFailed =
    failedEffect.write.kind === "review" || failedEffect.write.kind === "discard-review";
  if (write.kind === "summary" || (hasReachedAttemptThreshold(failedEffect) && !hasReviewFailed)) return true;
  if (write.kind === "check") return write.conclusion !== "success" && write.conclusion !== "skipped";
  return write.kind === "review" && write.event !== "APPROVE" && !hasReviewFailed;
}

async function sendEffect(
  services: Services,
  github: InstallationClient,
  pullState: PullState,
  row: EffectRow,
  signal: AbortSignal,
): Promise<Partial<EffectRow>> {
  const { repository, number } = pullState.snapshot;
  const { write } = row;
  if (write.kind !== "create-commits")
    return {
      githubId: await github.executeWrite(
        { ...repository, number },
        write,
        findIdToUpdate(row, pullState),
        signal,
      ),
    };

  const mirror = await openRepositoryMirror(services, github, repository, { commits: [write.parent] });
  const parent = { sha: write.parent, tree: await mirror.resolveTree(write.parent) };
  return {
    shas: await github.createCommits(
      repository,
      parent,
      await buildCommitContents(mirror, write.parent, write.commits),
      signal,
    ),
  };
}

/** A completed check run cannot be reopened, so a different conclusion needs a new run. GitHub shows the newest run. */
function findIdToUpdate({ write, githubId }: EffectRow, { snapshot, pull }: PullState): number | null {
  if (write.kind === "summary") {
    return (
      snapshot.comments.findLast((comment) => hasMarker(comment, pull.nonce, SUMMARY_KEY))?.id ?? githubId
    );
  }
  if (write.kind !== "check") return null;
  if (write.conclusion === "cancelled") return githubId;
  const checkRun = write.head === snapshot.head ? snapshot.ownCheck : null;
  return checkRun && (checkRun.conclusion === null || checkRun.conclusion === write.conclusion)
    ? checkRun.id
    : null;
}

/** A rejected review is retried with its findings in the body. No other throttled write has a fallback. */
function isPossiblyPermanent(error: unknown, write: GitHubWrite): boolean {
  const hasInlineComments = write.kind === "review" && write.comments.length > 0;
  return (
    error instanceof GitHubGraphqlError || (error instanceof GitHubWriteThrottledError && hasInlineComments)
  );
}
