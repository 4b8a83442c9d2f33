import type { AccessRequirement } from "#/test/fakes/github/auth/access.ts";
import type { GitSignature } from "#/test/fakes/github/git/bare-repository.ts";
import {
  createBlob,
  createCommit,
  createSignedCommit,
  createTree,
  type NewTreeEntry,
} from "#/test/fakes/github/model/git-data.ts";
import { updateRef } from "#/test/fakes/github/model/refs.ts";
import { buildGitSignature } from "#/test/fakes/github/model/repositories.ts";
import { toCommitView, toObjectView } from "#/test/fakes/github/views/git.ts";
import { defineRepositoryRoute, respondCreated, respondOk } from "./route.ts";

const WRITE_ACCESS: AccessRequirement = { permission: "contents:write", role: "write" };

interface GitIdentity {
  name?: string;
  email?: string;
  date?: string;
}

interface CommitRequest {
  message: string;
  tree: string;
  parents?: string[];
  author?: GitIdentity;
  committer?: GitIdentity;
  signature?: string;
}

export const gitDataRoutes = [
  defineRepositoryRoute<{ content: string; encoding?: string }>(
    "POST /repos/{owner}/{repo}/git/blobs",
    WRITE_ACCESS,
    ({ githubState, repository, body }) =>
      respondCreated(
        toObjectView(githubState, repository, "blobs", createBlob(repository, body.content, body.encoding)),
      ),
  ),

  defineRepositoryRoute<{ base_tree?: string; tree: NewTreeEntry[] }>(
    "POST /repos/{owner}/{repo}/git/trees",
    WRITE_ACCESS,
    ({ githubState, repository, body }) => {
      const sha = createTree(repository, body.base_tree, body.tree);
      return respondCreated({
        ...toObjectView(githubState, repository, "trees", sha),
        tree: repository.git.listEntries(sha),
      });
    },
  ),

  defineRepositoryRoute<CommitRequest>(
    "POST /repos/{owner}/{repo}/git/commits",
    WRITE_ACCESS,
    ({ githubState, caller, repository, body }) => {
      const { message, tree, parents = [], signature } = body;
      const author = buildSignature(body.author, buildGitSignature(githubState, caller.account));
      const commit = { message, tree, parents, author };
      const isSigned = caller.kind === "installation" && !(body.author || body.committer || signature);
      const sha = isSigned
        ? createSignedCommit(githubState, repository, commit)
        : createCommit(repository, {
            ...commit,
            committer: buildSignature(body.committer, author),
            signature,
          });
      return respondCreated(toCommitView(githubState, repository, sha));
    },
  ),

  defineRepositoryRoute<{ sha: string; force?: boolean }>(
    "PATCH /repos/{owner}/{repo}/git/refs/{ref}",
    WRITE_ACCESS,
    ({ githubState, caller, repository, params: { ref = "" }, body: { sha, force = false } }) => {
      updateRef(githubState, caller, repository, { name: `refs/${ref}`, afterOid: sha, force });
      return respondOk({
        ref: `refs/${ref}`,
        object: { type: "commit", ...toObjectView(githubState, repository, "commits", sha) },
      });
    },
  ),
];

function buildSignature({ date, ...identity }: GitIdentity = {}, fallback: GitSignature): GitSignature {
  return { ...fallback, ...identity, timeMs: date ? Date.parse(date) : fallback.timeMs };
}
