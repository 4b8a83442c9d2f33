import { updateRepository } from "#/db/queries/repositories.ts";
import { withTimeout } from "#/lib/concurrency/timeout.ts";
import { describeMisnamedPolicyFile } from "#/lib/domain/policy/parse.ts";
import type { RepositoryRow } from "#/lib/domain/records/repository.ts";
import { refreshPolicy } from "#/lib/workflows/load-policy.ts";
import { type RepositoryContext, withInstallation } from "./github.ts";

const POLICY_FILE_TIMEOUT_MS = 2_000;

/**
 * Fetches the policy file of `context.repository`, because no webhook reports a push to the default branch. After an
 * error or `POLICY_FILE_TIMEOUT_MS`, returns the stored row.
 */
export async function refreshPolicyFile(context: RepositoryContext): Promise<RepositoryRow> {
  if (context.repository.removedAt || context.repository.disconnectedAt) return context.repository;
  const pendingRefresh = fetchPolicyFile(context).catch((error) => {
    context.services.log.warn(
      { err: error, repositoryId: context.repository.id },
      "Could not read a policy file",
    );
    return context.repository;
  });
  return withTimeout(pendingRefresh, POLICY_FILE_TIMEOUT_MS, context.repository);
}

async function fetchPolicyFile(context: RepositoryContext): Promise<RepositoryRow> {
  const { services, repository: storedRepository } = context;
  const { source: policySource, paths } = await withInstallation(context, (installation) =>
    installation.readPolicyFiles(storedRepository),
  );
  await refreshPolicy(services, storedRepository, policySource);
  const misnamedPolicyPath = describeMisnamedPolicyFile(paths);
  return (
    (await updateRepository(services.db, storedRepository.id, { misnamedPolicyPath })) ?? storedRepository
  );
}
