import type { PullComment, PullSnapshot, RepositoryName, ReviewThread } from "#/lib/domain/pull/snapshot.ts";
import { toActor } from "./actor.ts";
import type { GitHubApi } from "./api.ts";
import { getNodes, requireField, requireNodes } from "./nullable-fields.ts";
import { retryWithSmallerPages } from "./page-sizes.ts";
import {
  buildNextPageQuery,
  buildPullQuery,
  NEXT_CHECKS_QUERY,
  OPTIONAL_FIELDS,
  type PagedField,
} from "./pull-query.ts";
import type { GraphqlPage, RawComment, RawCommit, RawPull, RawRepository, RawThread } from "./pull-types.ts";
import type { NextChecksQuery, PullQuery } from "./query-types.generated.ts";
import { readChecks } from "./read-checks.ts";
import { readRequests } from "./read-requests.ts";
import { getPolicySource } from "./repository-reader.ts";

export type PullAddress = RepositoryName & { number: number };

/** Without `id`, the App's comments are identified but its check run is not read. */
type AppReference = { id: number | null; slug: string };

const SETTING_BY_MERGE_METHOD = {
  merge: "mergeCommitAllowed",
  squash: "squashMergeAllowed",
  rebase: "rebaseMergeAllowed",
} as const;
const MERGE_METHODS = ["merge", "squash", "rebase"] as const;

export function readPull(
  api: GitHubApi,
  address: PullAddress,
  app: AppReference | null,
): Promise<PullSnapshot> {
  return retryWithSmallerPages((pageSize) => readPullInPages(api, address, app, pageSize));
}

async function readPullInPages(
  api: GitHubApi,
  { owner, name, number }: PullAddress,
  app: AppReference | null,
  pageSize: number,
): Promise<PullSnapshot> {
  const appId = app?.id ?? null;
  const toComment = (rawComment: RawComment): PullComment => readComment(rawComment, app?.slug);
  const variables = { owner, name, number, appId, asApp: appId !== null };
  const response = await api.requestGraphql<PullQuery>(
    buildPullQuery(variables.asApp, pageSize),
    variables,
    OPTIONAL_FIELDS,
  );
  const repository = requireField(response.repository, "repository");
  const pull = requireField(repository.pullRequest, "pullRequest");
  const parent = { type: "PullRequest", id: pull.id } as const;
  const [comments, reviews, threads, commits] = await Promise.all([
    readAllPages(api, parent, "comments", pull.comments, pageSize),
    readAllPages(api, parent, "reviews", pull.reviews, pageSize),
    readAllPages(api, parent, "reviewThreads", pull.reviewThreads, pageSize),
    readAllPages(api, parent, "commits", pull.commits, pageSize),
  ]);
  const lastCommit = getNodes(pull.lastCommit).find(({ commit }) => commit.oid === pull.headRefOid)?.commit;
  const [titleChange] = requireNodes(pull.titleChanges, "titleChanges");
  const headCommit = lastCommit && (await withAllChecks(api, { owner, name }, lastCommit, pageSize));

  return {
    repository: {
      id: requireField(repository.databaseId, "the id of the repository"),
      owner: repository.owner.login,
      name: repository.name,
      defaultBranch: repository.defaultBranchRef?.name ?? null,
      mergeMethods: MERGE_METHODS.filter((method) => repository[SETTING_BY_MERGE_METHOD[method]]),
      defaultHead: repository.defaultBranchRef
        ? requireField(repository.defaultBranchRef.target, "the head of the default branch").oid
        : pull.baseRefOid,
      policySource: getPolicySource(repository.policy),
    },
    id: readDatabaseId(pull),
    nodeId: pull.id,
    number: pull.number,
    url: pull.url,
    title: pull.title,
    body: pull.body,
    state: ({ OPEN: "open", CLOSED: "closed", MERGED: "merged" } as const)[pull.state],
    isDraft: pull.isDraft,
    isFork: pull.isCrossRepository,
    createdAt: new Date(pull.createdAt),
    updatedAt: new Date(pull.updatedAt),
    author: toActor(pull.author),
    ...(titleChange && { titleEditor: toActor(titleChange.actor) }),
    ...(pull.lastEditedAt && { bodyEditor: toActor(pull.editor) }),
    head: pull.headRefOid,
    headRef: pull.headRefName,
    base: pull.baseRefOid,
    baseRef: pull.baseRefName,
    commits: commits.map(({ commit: { oid, message, author, signature } }) => ({
      sha: oid,
      email: author?.email ?? "",
      message,
      isSignedByGitHub: !!signature?.isValid && signature.wasSignedByGitHub,
    })),
    labels: requireNodes(pull.labels, "labels").map(({ name }) => name),
    issues: getNodes(pull.closingIssuesReferences)
      .filter((issue) => issue.repository.databaseId === repository.databaseId)
      .map(({ number, title, body }) => ({ number, title, body })),
    comments: comments.map(toComment),
    reviews: reviews.map(({ state, commit, submittedAt, ...review }) => ({
      ...toComment({ ...review, editor: null, createdAt: submittedAt ?? review.createdAt }),
      // The verdict is attributed to the review's author, so a body that another user edited is ignored.
      ...(review.editor &&
        toActor(review.editor).login !== toActor(review.author).login &&
        (review.author?.__typename === "Bot" ? { isEditedByOtherUser: true } : { body: "" })),
      state,
      commit: isBeforeHead(submittedAt ?? review.createdAt, pull, lastCommit) ? null : (commit?.oid ?? null),
    })),
    threads: await Promise.all(threads.map((thread) => toThread(api, thread, toComment, pageSize))),
    ...readRequests(pull),
    ...readChecks(headCommit, appId),
    ...readMergeState(pull, repository),
  };
}

async function readAllPages<Node>(
  api: GitHubApi,
  parent: { type: "PullRequest" | "PullRequestReviewThread"; id: string },
  field: PagedField,
  page: GraphqlPage<Node> | null | undefined,
  pageSize: number,
): Promise<Node[]> {
  const nodes = requireNodes(page, field);
  if (!page?.pageInfo.hasNextPage) return nodes;
  // Every page uses the same GraphQL selection as the first page, so it has the same type.
  const { node } = await api.requestGraphql<{ node: { page: GraphqlPage<Node> | null } | null }>(
    buildNextPageQuery(parent.type, field, pageSize),
    { id: parent.id, cursor: requireField(page.pageInfo.endCursor, `the cursor of ${field}`) },
  );
  return [...nodes, ...(await readAllPages(api, parent, field, node?.page, pageSize))];
}

function readDatabaseId({ fullDatabaseId }: Pick<RawPull, "fullDatabaseId">): number {
  return Number(requireField(fullDatabaseId, "fullDatabaseId"));
}

/**
 * Returns whether `reviewedAt` precedes the last force-push, or `head` if that is a merge commit. GitHub can then
 * associate the review with a head that was never reviewed.
 */
function isBeforeHead(reviewedAt: string, { forcePushes }: RawPull, head: RawCommit | undefined): boolean {
  const isBeforeMerge = head !== undefined && head.parents.totalCount > 1 && reviewedAt < head.committedDate;
  return (
    isBeforeMerge ||
    requireNodes(forcePushes, "forcePushes").some(({ createdAt }) => !createdAt || reviewedAt <= createdAt)
  );
}

async function withAllChecks(
  api: GitHubApi,
  repository: RepositoryName,
  commit: RawCommit,
  pageSize: number,
): Promise<RawCommit> {
  const loadedContexts = commit.statusCheckRollup?.contexts;
  if (!loadedContexts?.pageInfo.hasNextPage) return commit;
  const response = await api.requestGraphql<NextChecksQuery>(
    NEXT_CHECKS_QUERY,
    { ...repository, oid: commit.oid, pageSize, cursor: loadedContexts.pageInfo.endCursor },
    OPTIONAL_FIELDS,
  );
  const nextContexts = response.repository?.commit?.statusCheckRollup?.contexts;
  if (!nextContexts) return commit;
  const contexts = { ...nextContexts, nodes: [...getNodes(loadedContexts), ...getNodes(nextContexts)] };
  return withAllChecks(api, repository, { ...commit, statusCheckRollup: { contexts } }, pageSize);
}

function readComment(comment: RawComment, appSlug?: string): PullComment {
  const { id, url, body, createdAt, author, editor, pullRequestReview } = comment;
  return {
    id: readDatabaseId(comment),
    nodeId: id,
    url,
    // A user with write access can edit any comment, so the text is attributed to the last editor.
    author: toActor(editor ?? author),
    isAuthoredByApp: author?.__typename === "Bot" && author.login === appSlug,
    body,
    createdAt: new Date(createdAt),
    ...(pullRequestReview && { reviewId: readDatabaseId(pullRequestReview) }),
  };
}

async function toThread(
  api: GitHubApi,
  { comments, resolvedBy, diffSide, ...thread }: RawThread,
  toComment: (rawComment: RawComment) => PullComment,
  pageSize: number,
): Promise<ReviewThread> {
  const parent = { type: "PullRequestReviewThread", id: thread.id } as const;
  const allComments = await readAllPages(api, parent, "comments", comments, pageSize);
  return {
    ...thread,
    side: diffSide === "LEFT" ? "base" : "head",
    resolvedBy: resolvedBy && toActor(resolvedBy),
    comments: allComments.map(toComment),
  };
}

type MergeState = Pick<
  PullSnapshot,
  | "baseKey"
  | "baseChangedAt"
  | "hasConflicts"
  | "mergeState"
  | "parentPullNumbers"
  | "hasMergeQueue"
  | "queueEntry"
  | "mergedBy"
>;

function readMergeState(pull: RawPull, { defaultBranchRef }: RawRepository): MergeState {
  const [baseChange] = requireNodes(pull.baseChanges, "baseChanges");
  const queueEntry = pull.mergeQueueEntry;
  // A pull request whose head is the default branch, such as one into a release branch, is not a stack parent.
  const baseBranchPulls =
    !pull.baseRef || pull.baseRefName === defaultBranchRef?.name
      ? []
      : requireNodes(pull.baseRef.associatedPullRequests, "associatedPullRequests");
  return {
    baseKey: [pull.baseRefName, baseChange?.id].filter(Boolean).join(" "),
    baseChangedAt: baseChange
      ? new Date(requireField(baseChange.createdAt, "the time of a base change"))
      : null,
    hasConflicts: pull.mergeable === "UNKNOWN" ? null : pull.mergeable === "CONFLICTING",
    mergeState: pull.mergeStateStatus,
    parentPullNumbers: baseBranchPulls
      .filter(({ isCrossRepository }) => !isCrossRepository)
      .map(({ number }) => number),
    hasMergeQueue: pull.isMergeQueueEnabled,
    queueEntry: queueEntry && {
      id: queueEntry.id,
      enqueuer: toActor(queueEntry.enqueuer),
      head: queueEntry.headCommit?.oid ?? null,
    },
    mergedBy: pull.mergedBy && toActor(pull.mergedBy).login,
  };
}
