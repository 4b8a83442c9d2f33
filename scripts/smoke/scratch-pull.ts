import { type GitHubApi, isNotFound } from "#/lib/adapters/github/api.ts";
import { createCommits, type ParentCommit } from "#/lib/adapters/github/commits.ts";
import type { PullAddress } from "#/lib/adapters/github/read-pull.ts";
import type { RepositoryName } from "#/lib/domain/pull/snapshot.ts";
import { CORRECT_COMMIT, DEFECTIVE_COMMIT } from "./sample-change.ts";

export type CleanupTask = { description: string; runCleanup(): Promise<unknown> };

export type ScratchPull = PullAddress & {
  url: string;
  headBranch: string;
  baseCommit: string;
  headCommit: string;
  addMergeLabel(): Promise<unknown>;
};

const COMMIT_QUERY = `query($owner: String!, $name: String!, $revision: String!) {
  repository(owner: $owner, name: $name) { id object(expression: $revision) { oid ... on Commit { tree { oid } } } }
}`;
const STATE_QUERY = "query($id: ID!) { node(id: $id) { ... on PullRequest { state } } }";

type CommitResponse = { repository: { id: string; object: { oid: string; tree: { oid: string } } | null } };

export async function fetchCommit(
  api: GitHubApi,
  { owner, name }: RepositoryName,
  revision: string,
): Promise<ParentCommit & { repositoryId: string }> {
  const { id, object } = (await api.requestGraphql<CommitResponse>(COMMIT_QUERY, { owner, name, revision }))
    .repository;
  if (!object) throw new Error(`${owner}/${name} has no commit at ${revision}.`);
  return { repositoryId: id, sha: object.oid, tree: object.tree.oid };
}

/**
 * Opens a pull request between two new branches, and creates the merge label `runName`. Appends a task to
 * `cleanupTasks` for each object that it creates. The default branch is only read.
 */
export async function openScratchPull(
  api: GitHubApi,
  repository: RepositoryName,
  runName: string,
  cleanupTasks: CleanupTask[],
): Promise<ScratchPull> {
  async function runMutation<Payload>(
    mutationName: string,
    input: object,
    fields = "clientMutationId",
  ): Promise<Payload> {
    const inputType = `${mutationName.charAt(0).toUpperCase()}${mutationName.slice(1)}Input`;
    const query = `mutation($input: ${inputType}!) { payload: ${mutationName}(input: $input) { ${fields} } }`;
    return (await api.requestGraphql<{ payload: Payload }>(query, { input })).payload;
  }

  const { repositoryId, ...defaultHead } = await fetchCommit(api, repository, "HEAD");
  const commits = [CORRECT_COMMIT, DEFECTIVE_COMMIT];
  const [baseCommit, headCommit] = (await createCommits(api, repository, defaultHead, commits)) as [
    string,
    string,
  ];

  async function createBranch(branch: string, oid: string): Promise<string> {
    const input = { repositoryId, name: `refs/heads/${branch}`, oid };
    const { ref } = await runMutation<{ ref: { id: string } }>("createRef", input, "ref { id }");
    cleanupTasks.push({
      description: `delete the branch ${branch}`,
      // A repository setting can delete the head branch after the merge.
      runCleanup: () =>
        runMutation("deleteRef", { refId: ref.id }).catch(
          (error) => isNotFound(error) || Promise.reject(error),
        ),
    });
    return branch;
  }
  const baseRefName = await createBranch(`${runName}/base`, baseCommit);
  const headRefName = await createBranch(`${runName}/head`, headCommit);

  const labelInput = { repositoryId, name: runName, color: "ededed" };
  const { label } = await runMutation<{ label: { id: string } }>("createLabel", labelInput, "label { id }");
  cleanupTasks.push({
    description: `delete the label ${runName}`,
    runCleanup: () => runMutation("deleteLabel", { id: label.id }),
  });

  const { pullRequest } = await runMutation<{ pullRequest: { id: string; number: number; url: string } }>(
    "createPullRequest",
    {
      repositoryId,
      baseRefName,
      headRefName,
      title: DEFECTIVE_COMMIT.message,
      body: "Opened by `npm run smoke`.",
    },
    "pullRequest { id number url }",
  );
  const { id, number, url } = pullRequest;
  cleanupTasks.push({
    description: `close ${url}`,
    async runCleanup() {
      const { node } = await api.requestGraphql<{ node: { state: string } }>(STATE_QUERY, { id });
      if (node.state === "OPEN") await runMutation("closePullRequest", { pullRequestId: id });
    },
  });
  return {
    ...repository,
    number,
    url,
    headBranch: headRefName,
    baseCommit,
    headCommit,
    addMergeLabel: () => runMutation("addLabelsToLabelable", { labelableId: id, labelIds: [label.id] }),
  };
}
