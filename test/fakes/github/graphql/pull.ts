import { authorizeCaller, canAccessRepository } from "#/test/fakes/github/auth/access.ts";
import type { Issue, Pull } from "#/test/fakes/github/model/entities.ts";
import { encodeNodeId } from "#/test/fakes/github/model/github-state.ts";
import { getPullStatus, isFromFork, listClosingIssues } from "#/test/fakes/github/model/pulls.ts";
import { getBranchTip } from "#/test/fakes/github/model/repositories.ts";
import { computeReviewDecision } from "#/test/fakes/github/model/reviews.ts";
import { isReviewVisible, listVisibleThreads } from "#/test/fakes/github/model/threads.ts";
import { buildWebUrl } from "#/test/fakes/github/views/links.ts";
import { toReviewerNode } from "./actors.ts";
import { toRollupNode } from "./checks.ts";
import { toCommitNode } from "./commit.ts";
import { toCommentNode, toReviewNode, toThreadNode } from "./discussion.ts";
import { buildMergeFields } from "./merging.ts";
import { toRepositorySummaryNode } from "./repository-summary.ts";
import { buildConnection, type GraphNode, type PagingArguments, type Viewer } from "./resolver.ts";
import { buildStackFields } from "./stack.ts";
import { createTimelineResolver, toLabelNode } from "./timeline.ts";

const MAX_LISTED_COMMITS = 250;

export function toPullNode(viewer: Viewer, pull: Pull): GraphNode {
  const { githubState, caller } = viewer;
  const { repository, headRepository } = pull;
  return {
    ...toCommentNode(viewer, pull),
    ...buildMergeFields(viewer, pull),
    ...buildStackFields(pull, (candidate) => toPullNode(viewer, candidate)),
    number: pull.number,
    title: pull.title,
    state: getPullStatus(pull).toUpperCase(),
    isDraft: pull.isDraft,
    closedAt: pull.closedAt,
    headRefName: pull.headBranch,
    headRefOid: pull.head,
    baseRefName: pull.baseBranch,
    baseRefOid: pull.base,
    baseRef: () => toBaseRefNode(viewer, pull),
    isCrossRepository: isFromFork(pull),
    headRepository: () => headRepository && toRepositorySummaryNode(viewer, headRepository),
    repository: () => toRepositorySummaryNode(viewer, repository),
    reviewDecision: () => computeReviewDecision(githubState, pull),
    labels: (paging: PagingArguments) => buildConnection(pull.labels, paging, toLabelNode),
    reviewRequests: (paging: PagingArguments) =>
      buildConnection(pull.requestedReviewers, paging, (reviewer) => ({
        requestedReviewer: () => toReviewerNode(viewer, reviewer),
      })),
    closingIssuesReferences: (paging: PagingArguments) => {
      const issues = listClosingIssues(githubState, pull).filter((issue) =>
        canAccessRepository(caller, issue.repository),
      );
      return buildConnection(issues, paging, (issue) => toIssueNode(viewer, issue));
    },
    comments: (paging: PagingArguments) =>
      buildConnection(pull.comments, paging, (comment) => toCommentNode(viewer, comment)),
    reviews: ({ states, ...paging }: PagingArguments & { states?: string[] }) => {
      const reviews = pull.reviews.filter(
        (review) => isReviewVisible(review, caller.account) && (states?.includes(review.state) ?? true),
      );
      return buildConnection(reviews, paging, (review) => toReviewNode(viewer, review));
    },
    reviewThreads: (paging: PagingArguments) =>
      buildConnection(listVisibleThreads(pull, caller.account), paging, (thread) =>
        toThreadNode(viewer, thread),
      ),
    timelineItems: createTimelineResolver(viewer, pull),
    statusCheckRollup: () => toRollupNode(viewer, repository, pull.head),
    commits: (paging: PagingArguments) => {
      const commits = repository.git.listCommitsBetween(pull.base, pull.head);
      const commitConnection = buildConnection(commits.slice(-MAX_LISTED_COMMITS), paging, (commit) => ({
        commit: toCommitNode(viewer, repository, commit.oid, commit),
      }));
      return { ...commitConnection, totalCount: commits.length };
    },
  };
}

export function toIssueNode(viewer: Viewer, issue: Issue): GraphNode {
  const { number, title, body, repository } = issue;
  authorizeCaller(viewer.caller, repository, { permission: "issues:read" });
  const url = buildWebUrl(viewer.githubState, issue);
  return {
    __typename: "Issue",
    id: encodeNodeId(issue),
    number,
    title,
    body,
    url,
    repository: () => toRepositorySummaryNode(viewer, repository),
  };
}

function toBaseRefNode(viewer: Viewer, { repository, baseBranch }: Pull): GraphNode {
  authorizeCaller(viewer.caller, repository, { permission: "contents:read" });
  return {
    name: baseBranch,
    target: () => toCommitNode(viewer, repository, getBranchTip(repository, baseBranch)),
    associatedPullRequests: ({ states, ...paging }: PagingArguments & { states?: string[] }) => {
      const pulls = repository.pulls
        .filter((pull) => !isFromFork(pull) && pull.headBranch === baseBranch)
        .filter((pull) => states?.includes(getPullStatus(pull).toUpperCase()) ?? true);
      return buildConnection(pulls, paging, (pull) => toPullNode(viewer, pull));
    },
  };
}
