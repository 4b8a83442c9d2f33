import type { Pull } from "#/test/fakes/github/model/entities.ts";
import { createUnimplementedError } from "#/test/fakes/github/model/errors.ts";
import { type MergeRequest, mergePullIfAllowed } from "#/test/fakes/github/model/merging.ts";
import { removeReviewRequest } from "#/test/fakes/github/model/triage.ts";
import { toPullView } from "#/test/fakes/github/views/pulls.ts";
import { definePullRoute, defineRepositoryRoute, paginateItems, respondOk } from "./route.ts";

export const pullRoutes = [
  defineRepositoryRoute(
    "GET /repos/{owner}/{repo}/pulls",
    { permission: "pull_requests:read" },
    ({ githubState, repository, url }) => {
      const {
        state = "open",
        sort = "created",
        direction,
        head,
        base,
      } = Object.fromEntries(url.searchParams);
      if (sort !== "created" && sort !== "updated") throw createUnimplementedError(`sorting by ${sort}`);
      const getSortTime = (pull: Pull) => Date.parse(sort === "created" ? pull.createdAt : pull.updatedAt);
      const pulls = repository.pulls
        .filter((pull) => state === "all" || pull.state === state)
        .filter((pull) => !base || pull.baseBranch === base)
        .filter((pull) => !head || `${pull.headRepository?.owner.login}:${pull.headBranch}` === head)
        .sort((a, b) => getSortTime(a) - getSortTime(b));
      // Only the default sort is descending by default.
      if (direction ? direction === "desc" : sort === "created") pulls.reverse();
      return paginateItems(url, pulls, (page) => page.map((pull) => toPullView(githubState, pull)));
    },
  ),

  definePullRoute<MergeRequest | null>(
    "PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge",
    { permission: "contents:write", role: "write" },
    ({ githubState, caller, pull, body }) => {
      const sha = mergePullIfAllowed(githubState, pull, caller.account, body ?? {});
      return respondOk({ sha, merged: true, message: "Pull Request successfully merged" });
    },
  ),

  definePullRoute<{ reviewers: string[]; team_reviewers?: string[] }>(
    "DELETE /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers",
    { permission: "pull_requests:write", role: "triage" },
    ({ githubState, caller, pull, body: { reviewers, team_reviewers = [] } }) => {
      const users = reviewers.flatMap((login) => githubState.accountsByLogin.get(login.toLowerCase()) ?? []);
      const teams = team_reviewers.map((slug) => githubState.ensureTeam(slug));
      for (const reviewer of [...users, ...teams])
        removeReviewRequest(githubState, pull, reviewer, caller.account);
      return respondOk(toPullView(githubState, pull));
    },
  ),
];
