import { listRecentDeliveries, setDeliveryOutcome } from "#/db/queries/deliveries.ts";
import { loadPullContext } from "#/db/queries/pull-history.ts";
import { updatePull } from "#/db/queries/pulls.ts";
import { copyTrialResult } from "#/db/queries/trials.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import { GitHubClientError, GitHubRateLimitError } from "#/lib/adapters/github/errors.ts";
import { detectApiLag, MAX_API_LAG_MS, type RecentDelivery } from "#/lib/domain/pull/api-lag.ts";
import { computeDeliveryOutcome } from "#/lib/domain/pull/outcome.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import { createDeliveryOutcome, type DeliveryOutcome } from "#/lib/domain/records/delivery.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { getAccountBlockReason } from "#/lib/workflows/sweep/accounts.ts";
import { stopActiveIteration } from "#/lib/workflows/sweep/stop.ts";
import { sendEffects } from "./effects/send.ts";
import { loadPullState } from "./load-pull-state.ts";
import { prefetchSyncInputs } from "./prefetch.ts";
import { getRateLimitEnd, recordRateLimit } from "./rate-limit.ts";
import { reconcileInTransaction } from "./reconcile.ts";
import { recordReactions } from "./record-reactions.ts";
import { recordSyncWithoutDelivery } from "./record-sync-without-delivery.ts";
import { importUnrecordedPosts } from "./restore/import-posts.ts";

/** Reloads pull request `pullId`, and reconciles its history and GitHub with the desired state. Idempotent. */
export async function syncPull(services: Services, pullId: number, signal: AbortSignal): Promise<void> {
  const { db, jobs, now } = services;
  const deliveries = await listRecentDeliveries(db, pullId, new Date(now().getTime() - MAX_API_LAG_MS));
  const recordOutcome = async (outcome: DeliveryOutcome): Promise<void> => {
    const deliveryIds = deliveries.filter((row) => row.outcome === null).map(({ id }) => id);
    await setDeliveryOutcome(db, deliveryIds, outcome);
  };
  const pullContext = await loadPullContext(db, pullId);
  const rateLimitEnd = getRateLimitEnd(pullContext.account, now());
  if (rateLimitEnd) return jobs.enqueue(db, "sync", pullId, { dueAt: rateLimitEnd });
  try {
    const outcome = await reconcilePull(
      services,
      pullContext,
      deliveries as ((typeof deliveries)[number] & RecentDelivery)[],
      signal,
    );
    if (outcome !== null) await recordOutcome(outcome);
  } catch (error) {
    if (error instanceof GitHubRateLimitError) {
      await recordRateLimit(services, pullContext.account.id, error);
      return jobs.enqueue(db, "sync", pullId, { dueAt: error.retryAt });
    }
    // The job is still retried, because the missing permission may be granted.
    if (error instanceof GitHubClientError)
      await recordOutcome(createDeliveryOutcome("failed", error.message));
    throw error;
  }
}

/** Returns the outcome for `deliveries`, or null if the API lags behind them and the sync is enqueued again. */
async function reconcilePull(
  services: Services,
  pullContext: PullContext,
  deliveries: (RecentDelivery & { outcome: string | null })[],
  signal: AbortSignal,
): Promise<DeliveryOutcome | null> {
  const { db, jobs, github, allowedAccounts, now } = services;
  const { pull, account, repository } = pullContext;
  const hasPendingDelivery = deliveries.some(({ outcome }) => outcome === null);
  // A trial stores no effect and no notification, so none can be sent.
  if (pull.trialId !== null) {
    await copyTrialResult(db, pull.id);
    return createDeliveryOutcome("unchanged", "This is a trial");
  }
  const ignorePull = async (reason: string): Promise<DeliveryOutcome> => {
    await stopActiveIteration(services, pull.id, reason);
    return createDeliveryOutcome("ignored", reason);
  };

  const { ownerId } = await github.getIdentity();
  const blockReason =
    getAccountBlockReason(account, { ownerId, names: allowedAccounts }) ??
    (repository.removedAt && "the repository is not connected");
  if (blockReason || account.installationId === null) return ignorePull(blockReason ?? "");
  const installation = await github.getInstallation(account.installationId);
  const prefetchPromise = prefetchSyncInputs(services, installation, pullContext, signal);
  try {
    const loadedState = await loadPullState(services, installation, pullContext);
    const apiLag = detectApiLag(deliveries, loadedState?.snapshot ?? null, now());
    if (apiLag) await jobs.enqueue(db, "sync", pull.id, { dueAt: apiLag.retryAt });
    if (apiLag && !apiLag.isSnapshotUsable) return null;
    if (loadedState) {
      const outcome = await reconcileAndSend(services, installation, loadedState, account.id, signal);
      if (!hasPendingDelivery) await recordSyncWithoutDelivery(services, pullContext, loadedState, outcome);
      return outcome;
    }

    // Every sweep would sync a row that stayed open. A sweep that lists the pull request again reopens the row.
    await updatePull(db, pull.id, { state: "closed", isAggregated: false });
    return await ignorePull("GitHub no longer shows this pull request");
  } finally {
    await prefetchPromise;
  }
}

/** Reconciles `loadedState`, sends the due effects, and returns the delivery outcome. */
async function reconcileAndSend(
  services: Services,
  installation: InstallationClient,
  loadedState: PullState,
  accountId: number,
  signal: AbortSignal,
): Promise<DeliveryOutcome> {
  const { db, jobs } = services;
  await importUnrecordedPosts(db, loadedState);

  const { pullState, dueEffects, isMergeNext, ...reconcilePlan } = await db.transaction((tx) =>
    reconcileInTransaction(services, tx, loadedState, accountId),
  );
  const needsResync = await sendEffects(services, installation, pullState, dueEffects, signal);
  if (needsResync || (isMergeNext && dueEffects.length > 0))
    await jobs.enqueue(db, "sync", loadedState.pull.id);
  // An active iteration ends with another sync, which reads the reactions.
  else if (!reconcilePlan.evaluation.activeIteration)
    await recordReactions(services, installation, pullState);
  return computeDeliveryOutcome(pullState, reconcilePlan);
}
