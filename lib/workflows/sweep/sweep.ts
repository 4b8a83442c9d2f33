import pLimit from "p-limit";
import type { Db } from "#/db/database.ts";
import { markOtherAccountsUninstalled } from "#/db/queries/accounts.ts";
import {
  insertPullIfAbsent,
  listOpenOrNumberedPulls,
  setMissingTitleAndAuthor,
} from "#/db/queries/pull-discovery.ts";
import { listRepositoryPullIdsWithOutput, restoreRemovedRepository } from "#/db/queries/repositories.ts";
import { markUnlistedRepositoriesRemoved, stopPulls } from "#/db/queries/stop-pulls.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import { GitHubClientError, GitHubRateLimitError } from "#/lib/adapters/github/errors.ts";
import type { ListedInstallation, ListedPull } from "#/lib/adapters/github/listings.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import { isAtOrAfter } from "#/lib/domain/pull/pull-state.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { getRateLimitEnd, recordRateLimit } from "#/lib/workflows/sync/rate-limit.ts";
import { type Allowlist, getAccountBlockReason, recordAccount, recordRepository } from "./accounts.ts";

/** Covers clock skew and the one-second resolution of GitHub's timestamps. */
const CLOCK_TOLERANCE_MS = 10_000;

/** A resolved thread or a changed policy is not in the listing, so reviewed pull requests resync at this interval. */
const RESYNC_INTERVAL_MS = 60 * 60_000;
const RESYNC_WINDOW_MS = 7 * 24 * RESYNC_INTERVAL_MS;

/** The product of these two limits stays far below GitHub's limit of 100 concurrent requests. */
const INSTALLATION_CONCURRENCY = 4;
const REPOSITORY_CONCURRENCY = 4;

export function requestSweep({ jobs }: Services, db: Db, dueAt?: Date): Promise<void> {
  return jobs.enqueue(db, "sweep", 0, { dueAt });
}

/**
 * Discovers installations, repositories and pull request changes that no webhook reported. It only reads from GitHub.
 * `hasTransientError` means that an account or a repository was skipped because of a retryable error.
 */
export async function runSweepJob(services: Services): Promise<{ hasTransientError: boolean }> {
  const { db, github, log, now, allowedAccounts } = services;
  const listedAt = now();
  const [installations, { ownerId }] = await Promise.all([github.listInstallations(), github.getIdentity()]);
  const accountIds = installations.map((listedInstallation) => listedInstallation.account.id);
  await markOtherAccountsUninstalled(db, accountIds);
  await markUnlistedRepositoriesRemoved(db, { accountIds }, listedAt);
  const errors = await pLimit(INSTALLATION_CONCURRENCY).map(installations, (installation) =>
    sweepInstallation(services, installation, { ownerId, names: allowedAccounts }).catch(async (err) => {
      log.warn({ err, account: installation.account.login }, "Could not sweep an account");
      if (err instanceof GitHubRateLimitError) await recordRateLimit(services, installation.account.id, err);
      return [err];
    }),
  );
  return { hasTransientError: errors.flat().some(isTransientError) };
}

function isTransientError(error: unknown): boolean {
  return !(error instanceof GitHubClientError || error instanceof GitHubRateLimitError);
}

/** Returns the errors of the repositories that could not be swept. */
async function sweepInstallation(
  services: Services,
  { id, account: owner, isSuspended, permissions }: ListedInstallation,
  allowlist: Allowlist,
): Promise<unknown[]> {
  const { db, github, log, now } = services;
  const row = await recordAccount(
    db,
    { ...owner, installationId: id, suspended: isSuspended, permissions },
    allowlist,
  );
  const blockReason = getAccountBlockReason(row, allowlist);
  if (blockReason) await stopPulls(db, { accountId: row.id }, blockReason, now());
  if (blockReason || getRateLimitEnd(row, now())) return [];

  const installation = await github.getInstallation(id);
  const listedAt = now();
  const listedRepositories = await installation.listRepositories();
  const repositoryIds = listedRepositories.map((listedRepository) => listedRepository.id);
  await markUnlistedRepositoriesRemoved(db, { accountId: row.id, repositoryIds }, listedAt);

  const errors: unknown[] = [];
  const findRateLimitError = (): unknown => errors.find((error) => error instanceof GitHubRateLimitError);
  await pLimit(REPOSITORY_CONCURRENCY).map(listedRepositories, async (listedRepository) => {
    const storedRepository = await recordRepository(db, { ...listedRepository, accountId: row.id }, listedAt);
    const repositoryRow = storedRepository.removedAt
      ? await restoreRemovedRepository(db, storedRepository.id, listedAt)
      : storedRepository;
    if (findRateLimitError()) return;
    const sweepPromise = repositoryRow.disconnectedAt
      ? enqueueCleanupSyncs(services, repositoryRow)
      : sweepRepository(services, installation, repositoryRow);
    await sweepPromise.catch((err) => {
      errors.push(err);
      if (!(err instanceof GitHubRateLimitError))
        log.warn(
          { err, repository: `${listedRepository.owner}/${listedRepository.name}` },
          "Could not sweep a repository",
        );
    });
  });
  if (findRateLimitError()) throw findRateLimitError();
  return errors;
}

/** Pull requests of a disconnected repository are synced only until Tribunal's output on them is withdrawn. */
async function enqueueCleanupSyncs({ db, jobs }: Services, { id }: RepositoryRow): Promise<void> {
  for (const pullId of await listRepositoryPullIdsWithOutput(db, id)) await jobs.enqueue(db, "sync", pullId);
}

async function sweepRepository(
  { db, jobs, now }: Services,
  installation: InstallationClient,
  repositoryRow: RepositoryRow,
): Promise<void> {
  const listedPulls = await installation.listOpenPulls(repositoryRow);
  const rows = await listOpenOrNumberedPulls(
    db,
    repositoryRow.id,
    listedPulls.map(({ number }) => number),
  );

  for (const row of rows) {
    const listedPull = listedPulls.find(({ number }) => number === row.number);
    if (!listedPull || needsSync(row, listedPull, now())) await jobs.enqueue(db, "sync", row.id);
    if (listedPull && row.title === null)
      await setMissingTitleAndAuthor(db, row.id, await toTitleAndAuthor(listedPull));
  }
  for (const listedPull of listedPulls.filter(({ number }) => rows.every((row) => row.number !== number))) {
    // Backlog pull requests are stored without a sync, so that a later push can be detected.
    const isBacklog = !isAtOrAfter(listedPull.updatedAt, repositoryRow.connectedAt);
    const pullColumns = {
      ...listedPull,
      ...(await toTitleAndAuthor(listedPull)),
      repositoryId: repositoryRow.id,
      syncedAt: isBacklog ? now() : null,
    };
    await db.transaction(async (tx) => {
      const pullId = await insertPullIfAbsent(tx, pullColumns);
      if (pullId && !isBacklog) await jobs.enqueue(tx, "sync", pullId);
    });
  }
}

/** Backlog pull requests are not synced, so the history page has only these columns for them. */
async function toTitleAndAuthor({
  title,
  author,
  authorId,
}: ListedPull): Promise<Pick<PullRow, "title" | "author" | "authorId">> {
  return { title: await maskStrings(title), author, authorId };
}

function needsSync(row: PullRow, listedPull: ListedPull, now: Date): boolean {
  const { state, head, base, baseRef, updatedAt, syncedAt, verdict, isAwaitingCi } = row;
  // The listing has no CI status. Sync on every sweep for the first hour, and hourly afterwards.
  if (isAwaitingCi && now.getTime() - listedPull.updatedAt.getTime() < RESYNC_INTERVAL_MS) return true;
  if (
    !syncedAt ||
    state !== "open" ||
    head !== listedPull.head ||
    base !== listedPull.base ||
    baseRef !== listedPull.baseRef
  )
    return true;
  const changedAtMs = listedPull.updatedAt.getTime();
  if (updatedAt?.getTime() !== changedAtMs || syncedAt.getTime() < changedAtMs + CLOCK_TOLERANCE_MS)
    return true;
  return (
    verdict !== null &&
    now.getTime() - syncedAt.getTime() > RESYNC_INTERVAL_MS &&
    now.getTime() - changedAtMs < RESYNC_WINDOW_MS
  );
}
