import type { RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import type { GitHubApi } from "./api.ts";
import { GitHubClientError, GitHubRateLimitError } from "./errors.ts";
import { requireField } from "./nullable-fields.ts";
import type { BranchQuery } from "./query-types.generated.ts";

export const BRANCH_QUERY = `query Branch($owner: String!, $name: String!, $ref: String!) {
  repository(owner: $owner, name: $name) { id object(expression: $ref) { oid } }
}`;
const UPDATE_REFS_MUTATION =
  "mutation($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }";

/** The branch is no longer at the expected commit, because of a concurrent push. */
export class BranchMovedError extends GitHubClientError {
  constructor(branch: string, expectedSha: string) {
    super(409, `The branch "${branch}" has moved: its head is no longer ${expectedSha}.`);
  }
}

/**
 * Moves `branch` to `sha` only if it is still at `expectedSha`. REST can require only a fast-forward, which would
 * restore commits that a force-push to an ancestor has just removed.
 */
export async function moveBranch(
  api: GitHubApi,
  { owner, name }: RepositoryName,
  { branch, from: expectedSha, sha }: { branch: string; from: string; sha: string },
): Promise<null> {
  const ref = `refs/heads/${branch}`;
  const fetchBranch = async (): Promise<NonNullable<BranchQuery["repository"]>> =>
    requireField(
      (await api.requestGraphql<BranchQuery>(BRANCH_QUERY, { owner, name, ref })).repository,
      "repository",
    );
  const refUpdates = [{ name: ref, beforeOid: expectedSha, afterOid: sha, force: false }];
  const repositoryId = (await fetchBranch()).id;
  await api
    .requestGraphql(UPDATE_REFS_MUTATION, { input: { repositoryId, refUpdates } })
    .catch(async (error: unknown) => {
      if (error instanceof GitHubRateLimitError) throw error;
      // GitHub does not document the error for a failed compare-and-swap, so the branch is read again.
      const currentSha = (await fetchBranch()).object?.oid;
      if (currentSha === sha) return;
      throw currentSha === expectedSha ? error : new BranchMovedError(branch, expectedSha);
    });
  return null;
}
