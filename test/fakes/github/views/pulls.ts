import { findCurrentAnchor, isCommitInPull } from "#/test/fakes/github/model/anchors.ts";
import type { IssueComment, Label, Pull, Review, ReviewComment } from "#/test/fakes/github/model/entities.ts";
import { encodeNodeId, type GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { getBranchTip } from "#/test/fakes/github/model/repositories.ts";
import { findStack } from "#/test/fakes/github/model/stacks.ts";
import { toRepositoryView, toTeamView, toUserView } from "./accounts.ts";
import { buildApiUrl, buildWebUrl } from "./links.ts";

export function toLabelView(label: Label) {
  return { id: label.id, node_id: encodeNodeId(label), name: label.name, color: "ededed" };
}

export function toPullView(githubState: GitHubState, pull: Pull) {
  const { repository, headRepository, requestedReviewers } = pull;
  const headOwner = headRepository?.owner ?? pull.author;
  return {
    ...buildIssueFields(githubState, pull),
    url: buildApiUrl(githubState, repository, `/pulls/${pull.number}`),
    merged_at: pull.merge && pull.closedAt,
    merge_commit_sha: pull.merge?.commit,
    stack: toStackView(pull),
    requested_reviewers: requestedReviewers.flatMap((reviewer) =>
      reviewer.kind === "Team" ? [] : toUserView(githubState, reviewer),
    ),
    requested_teams: requestedReviewers.flatMap((reviewer) =>
      reviewer.kind === "Team" ? toTeamView(reviewer) : [],
    ),
    head: {
      label: `${headOwner.login}:${pull.headBranch}`,
      ref: pull.headBranch,
      sha: pull.head,
      user: toUserView(githubState, headOwner),
      repo: headRepository && toRepositoryView(githubState, headRepository),
    },
    base: {
      label: `${repository.owner.login}:${pull.baseBranch}`,
      ref: pull.baseBranch,
      sha: pull.base,
      user: toUserView(githubState, repository.owner),
      repo: toRepositoryView(githubState, repository),
    },
  };
}

/** Returns `pull` in the issue format, which has a different id and no head or base. */
export function toPullAsIssueView(githubState: GitHubState, pull: Pull) {
  const issue = { kind: "Issue", id: pull.id + 2 ** 32 };
  return {
    ...buildIssueFields(githubState, pull),
    id: issue.id,
    url: buildApiUrl(githubState, pull.repository, `/issues/${pull.number}`),
    comments: pull.comments.length,
    pull_request: {
      url: buildApiUrl(githubState, pull.repository, `/pulls/${pull.number}`),
      html_url: buildWebUrl(githubState, pull),
    },
  };
}

export function toIssueCommentView(githubState: GitHubState, comment: IssueComment) {
  const { repository, number } = comment.pull;
  return {
    ...buildCommentFields(githubState, comment),
    url: buildApiUrl(githubState, repository, `/issues/comments/${comment.id}`),
    issue_url: buildApiUrl(githubState, repository, `/issues/${number}`),
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
  };
}

export function toReviewView(githubState: GitHubState, review: Review) {
  return {
    ...buildCommentFields(githubState, review),
    state: review.state,
    commit_id: isCommitInPull(review.pull, review.commit) ? review.commit : null,
    submitted_at: review.submittedAt ?? undefined,
  };
}

export function toReviewCommentView(githubState: GitHubState, comment: ReviewComment) {
  const { thread, pull } = comment;
  const [firstComment] = thread.comments;
  const currentAnchor = findCurrentAnchor(thread);
  return {
    ...buildCommentFields(githubState, comment),
    url: buildApiUrl(githubState, pull.repository, `/pulls/comments/${comment.id}`),
    pull_request_review_id: comment.review.id,
    in_reply_to_id: firstComment === comment ? undefined : firstComment?.id,
    path: thread.anchor.path,
    diff_hunk: thread.diffHunk,
    commit_id: currentAnchor ? pull.head : thread.commit,
    original_commit_id: thread.commit,
    line: currentAnchor?.line ?? null,
    start_line: currentAnchor?.startLine ?? null,
    original_line: thread.anchor.line,
    original_start_line: thread.anchor.startLine,
    side: thread.anchor.side,
    start_side: thread.anchor.startSide,
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
  };
}

function toStackView(pull: Pull) {
  const stack = findStack(pull);
  if (!stack) return undefined;
  const { id, number, pulls, baseBranch } = stack;
  const base = { ref: baseBranch, sha: getBranchTip(pull.repository, baseBranch) };
  return { id, number, base, size: pulls.length, position: pulls.indexOf(pull) + 1 };
}

function buildIssueFields(githubState: GitHubState, pull: Pull) {
  return {
    ...buildCommentFields(githubState, pull),
    number: pull.number,
    title: pull.title,
    body: pull.body || null,
    state: pull.state,
    draft: pull.isDraft,
    labels: pull.labels.map(toLabelView),
    created_at: pull.createdAt,
    updated_at: pull.updatedAt,
    closed_at: pull.closedAt,
  };
}

function buildCommentFields(githubState: GitHubState, comment: Pull | IssueComment | Review | ReviewComment) {
  return {
    id: comment.id,
    node_id: encodeNodeId(comment),
    html_url: buildWebUrl(githubState, comment),
    user: toUserView(githubState, comment.author),
    body: comment.body,
    // GitHub returns NONE for a private member of the organization, even an admin.
    author_association: "NONE",
  };
}
