import { findLatestIterationAtHead } from "#/db/queries/details/pull.ts";
import { GitError } from "#/lib/adapters/git/errors.ts";
import type { Repository } from "#/lib/adapters/git/repository.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import type { ScopedFile } from "#/lib/domain/report/report.ts";
import { toScopedFile } from "#/lib/engine/brief/build-brief.ts";
import { loadFiles } from "#/lib/engine/brief/load-files.ts";
import { createConflictError, createUnavailableError } from "#/lib/server/api/errors.ts";
import { getIterationScope, loadIteration } from "#/lib/server/api/routers/pulls/load-iteration.ts";
import { loadPolicy } from "#/lib/workflows/load-policy.ts";
import { openRepositoryMirror } from "#/lib/workflows/mirror.ts";
import type { Services } from "#/lib/workflows/services.ts";

export type RevisionContext = PullContext & { services: Services };

/** The diff range of one iteration. `files` is null if no brief has listed the changed files. */
export type PullRevision = { head: string; base: string; ignorePaths: string[]; files: ScopedFile[] | null };

const FETCH_TIMEOUT_MS = 60_000;
const MISSING_COMMIT_PATTERN = /not our ref|unadvertised object|couldn't find remote ref|no such remote ref/i;

/** Without `iterationNumber`, returns the current revision. */
export async function loadRevision(
  { services, pull, repository }: RevisionContext,
  iterationNumber?: number,
): Promise<PullRevision> {
  const { db } = services;
  if (iterationNumber !== undefined) return toRevision(await loadIteration(db, pull.id, iterationNumber));

  const { head, base, baseRef } = pull;
  if (!head || !base || !baseRef)
    throw createConflictError(`Pull request #${pull.number} has not been fetched from GitHub yet.`);
  const latestIteration = await findLatestIterationAtHead(db, pull.id, { head, baseRef });
  if (latestIteration) return toRevision(latestIteration);
  const { policy } = await loadPolicy(services, repository);
  return { head, base, ignorePaths: policy.ignore_paths, files: null };
}

function toRevision(row: IterationRow): PullRevision {
  const { head, inputSnapshot, policy } = row;
  return {
    head,
    base: inputSnapshot.base,
    ignorePaths: policy.ignore_paths,
    files: getIterationScope(row)?.files ?? null,
  };
}

export async function loadRevisionFiles(
  context: RevisionContext,
  { head, base, ignorePaths, files }: PullRevision,
): Promise<ScopedFile[]> {
  if (files) return files;
  return readMirror(context, [head, base], async (mirror) => {
    const range = { base: await mirror.findMergeBase(base, head), target: { commit: head } };
    const { readableFiles, unreadFiles } = await loadFiles(mirror, range, ignorePaths);
    return [
      ...readableFiles.map((file) => toScopedFile(file, null)),
      ...unreadFiles.map(({ file, reason }) => toScopedFile(file, reason)),
    ];
  });
}

/** Fetches `commits` if the mirror lacks them, and converts fetch and Git errors to API errors. */
export async function readMirror<Result>(
  { services, repository, account }: RevisionContext,
  commits: [head: string, ...others: string[]],
  readFromMirror: (mirror: Repository) => Promise<Result>,
): Promise<Result> {
  const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
  const mirror = await services.github
    .getInstallation(account.installationId ?? 0)
    .then((installation) => openRepositoryMirror(services, installation, repository, { commits, signal }))
    .catch((error: Error) => {
      services.log.warn(
        { err: error, repositoryId: repository.id },
        "Could not open the mirror for an API request",
      );
      if (MISSING_COMMIT_PATTERN.test(error.message))
        throw createConflictError(
          `GitHub no longer has ${commits[0].slice(0, 7)} or its base, as happens after a force-push. Its findings and rulings are kept.`,
        );
      const cause = error instanceof GitError ? ` (${error.message})` : "";
      throw createUnavailableError(
        `The code could not be fetched from GitHub${cause}. The findings do not depend on it.`,
      );
    });
  return readFromMirror(mirror).catch((error) =>
    Promise.reject(error instanceof GitError ? createConflictError(error.message) : error),
  );
}
