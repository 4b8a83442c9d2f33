import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import { GitHubClientError } from "#/lib/adapters/github/errors.ts";
import type { AccountRow, RepositoryRow } from "#/lib/domain/records/repository.ts";
import { createConflictError } from "#/lib/server/api/errors.ts";
import type { Services } from "#/lib/workflows/services.ts";

export type RepositoryContext = { services: Services; account: AccountRow; repository: RepositoryRow };

/**
 * Calls `callback` with the installation client of `account`. A 4xx from GitHub becomes a 409 with GitHub's message,
 * because an admin can usually fix the cause.
 */
export async function withInstallation<Result>(
  { services, account, repository }: RepositoryContext,
  callback: (installation: InstallationClient) => Promise<Result>,
): Promise<Result> {
  if (repository.removedAt || account.installationId === null)
    throw createConflictError(`The App is no longer installed on ${repository.owner}/${repository.name}.`);
  try {
    return await callback(await services.github.getInstallation(account.installationId));
  } catch (error) {
    throw error instanceof GitHubClientError
      ? createConflictError(`GitHub rejected the request: ${error.message}`)
      : error;
  }
}
