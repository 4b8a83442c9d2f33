import { authorizeCaller } from "#/test/fakes/github/auth/access.ts";
import { findObjectType } from "#/test/fakes/github/git/plumbing.ts";
import type { Repository } from "#/test/fakes/github/model/entities.ts";
import { createUnprocessableError, HttpError, requireFound } from "#/test/fakes/github/model/errors.ts";
import { encodeNodeId } from "#/test/fakes/github/model/github-state.ts";
import { moveBranch, openPull, setPullState } from "#/test/fakes/github/model/pulls.ts";
import { deleteBranch } from "#/test/fakes/github/model/repositories.ts";
import { addLabel } from "#/test/fakes/github/model/triage.ts";
import { resolveNodeId } from "./lookup.ts";
import { toPullNode } from "./pull.ts";
import { defineMutation, type GraphNode, rejectUnknownArguments, type Viewer } from "./resolver.ts";

/** Returns the mutations that create and remove branches, labels and pull requests. */
export function createRepositoryMutations(viewer: Viewer): GraphNode {
  const { githubState, caller } = viewer;

  function authorizeWrite(repository: Repository, resource: "contents" | "pull_requests"): Repository {
    authorizeCaller(caller, repository, { permission: `${resource}:write`, role: "write" });
    return repository;
  }

  const getWritableRepository = (id: string, resource: "contents" | "pull_requests") =>
    authorizeWrite(resolveNodeId(viewer, id, "Repository"), resource);
  const findLabel = ({ labels }: Repository, id: string) =>
    labels.find((label) => encodeNodeId(label) === id);

  return {
    createRef: defineMutation<{ repositoryId: string; name: string; oid: string }>(
      ({ repositoryId, name, oid }) => {
        const repository = getWritableRepository(repositoryId, "contents");
        const [, branch] = /^refs\/heads\/(.+)$/.exec(name) ?? [];
        if (
          !branch ||
          repository.tipShasByBranch.has(branch) ||
          findObjectType(repository.git, oid) !== "commit"
        )
          throw createUnprocessableError(`Cannot create ${name} at ${oid}`);
        moveBranch(githubState, repository, branch, oid, caller.account);
        return { ref: { id: `${repositoryId}:${branch}` } };
      },
    ),

    deleteRef: defineMutation<{ refId: string }>(({ refId }) => {
      const [repositoryId = "", branch = ""] = refId.split(":");
      const repository = getWritableRepository(repositoryId, "contents");
      if (!repository.tipShasByBranch.has(branch))
        throw new HttpError(404, `Could not resolve to a node: ${refId}`);
      deleteBranch(repository, branch);
      return {};
    }),

    createLabel: defineMutation<{ repositoryId: string; name: string }>(({ repositoryId, name }) => {
      const { labels } = getWritableRepository(repositoryId, "pull_requests");
      if (labels.some((label) => label.name === name))
        throw createUnprocessableError("Name has already been taken");
      const label = { kind: "Label", id: githubState.generateId(), name } as const;
      labels.push(label);
      return { label: { id: encodeNodeId(label) } };
    }),

    deleteLabel: defineMutation<{ id: string }>(({ id }) => {
      const repository = requireFound(githubState.repositories.find((candidate) => findLabel(candidate, id)));
      authorizeWrite(repository, "pull_requests");
      for (const labelable of [repository, ...repository.pulls])
        labelable.labels = labelable.labels.filter((label) => encodeNodeId(label) !== id);
      return {};
    }),

    addLabelsToLabelable: defineMutation<{ labelableId: string; labelIds: string[] }>(
      ({ labelableId, labelIds }) => {
        const pull = resolveNodeId(viewer, labelableId, "PullRequest");
        authorizeWrite(pull.repository, "pull_requests");
        for (const id of labelIds)
          addLabel(githubState, pull, requireFound(findLabel(pull.repository, id)).name, caller.account);
        return {};
      },
    ),

    createPullRequest: defineMutation<Record<string, string>>(
      ({
        repositoryId,
        baseRefName,
        headRefName,
        title,
        body = "",
        draft = false,
        maintainerCanModify,
        ...unknownArguments
      }) => {
        rejectUnknownArguments("CreatePullRequestInput", unknownArguments);
        const repository = getWritableRepository(repositoryId, "pull_requests");
        const [base, head] = [baseRefName, headRefName].map((branch) =>
          repository.tipShasByBranch.get(branch),
        );
        if (!base || !head || repository.git.listCommitsBetween(base, head).length === 0)
          throw createUnprocessableError(`No commits between ${baseRefName} and ${headRefName}`);
        const pullFields = {
          author: caller.account,
          title,
          body,
          isDraft: draft,
          head,
          headBranch: headRefName,
          baseBranch: baseRefName,
        };
        return { pullRequest: toPullNode(viewer, openPull(githubState, repository, pullFields, false)) };
      },
    ),

    closePullRequest: defineMutation<{ pullRequestId: string }>(({ pullRequestId }) => {
      const pull = resolveNodeId(viewer, pullRequestId, "PullRequest");
      authorizeWrite(pull.repository, "pull_requests");
      if (pull.merge) throw createUnprocessableError(`Cannot close merged pull request #${pull.number}`);
      setPullState(githubState, pull, "closed", caller.account);
      return {};
    }),
  };
}
