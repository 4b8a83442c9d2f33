import { authorizeCaller } from "#/test/fakes/github/auth/access.ts";
import type { ApiCaller } from "#/test/fakes/github/auth/tokens.ts";
import { findObjectType, isDirectoryChanged } from "#/test/fakes/github/git/plumbing.ts";
import type { Repository } from "./entities.ts";
import { HttpError } from "./errors.ts";
import type { GitHubState } from "./github-state.ts";
import { QUEUE_BRANCH_PREFIX } from "./merge-queue.ts";
import { moveBranch } from "./pulls.ts";

export interface RefUpdate {
  name: string;
  afterOid: string;
  beforeOid?: string | null;
  force?: boolean | null;
}

export function updateRef(
  githubState: GitHubState,
  caller: ApiCaller,
  repository: Repository,
  update: RefUpdate,
): void {
  const { name, afterOid, beforeOid, force } = update;
  const { git, rules } = repository;
  const [, branch = ""] = /^refs\/heads\/(.+)$/.exec(name) ?? [];
  const tipSha = repository.tipShasByBranch.get(branch);
  if (!tipSha) throw new HttpError(422, "Reference does not exist");
  if (findObjectType(git, afterOid) !== "commit") throw new HttpError(422, "Object does not exist");
  if (rules.protectedBranches.has(branch) || branch.startsWith(QUEUE_BRANCH_PREFIX)) {
    throw new HttpError(
      422,
      `Protected branch update failed for ${name}. Changes must be made through a pull request.`,
    );
  }
  // GitHub's message is not documented, so this one is deliberately generic.
  if (beforeOid && beforeOid !== tipSha)
    throw new HttpError(422, "Something went wrong while executing your query.");
  if (!force && git.listCommitsBetween(afterOid, tipSha).length > 0)
    throw new HttpError(422, "Update is not a fast forward");
  if (isDirectoryChanged(git, ".github/workflows", [tipSha, afterOid])) {
    authorizeCaller(caller, repository, { permission: "workflows:write", role: "write" });
  }
  moveBranch(githubState, repository, branch, afterOid, caller.account);
}
