import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import { MAX_PAGE_SIZE } from "./page-sizes.ts";

export const CHECK_NAME = "Tribunal";

const ACTOR_SELECTION = "{ __typename login ... on User { databaseId } ... on Bot { databaseId } }";
const COMMENT_FIELDS = `id fullDatabaseId url body createdAt author ${ACTOR_SELECTION} editor ${ACTOR_SELECTION}`;

const SUITE_FIELDS =
  "databaseId status conclusion updatedAt app { databaseId slug } workflowRun { event workflow { databaseId name } }";
const CHECKS_SELECTION = `{
  totalCount pageInfo { hasNextPage endCursor }
  nodes {
    ... on StatusContext { context state description }
    ... on CheckRun {
      databaseId name conclusion title summary checkSuite { ${SUITE_FIELDS} }
      annotations(first: 20) { nodes { path message annotationLevel location { start { line } } } }
    }
  }
}`;

function buildPageSelection(fields: string): string {
  return `{ pageInfo { hasNextPage endCursor } nodes { ${fields} } }`;
}

const THREAD_COMMENTS_SELECTION = buildPageSelection(
  `${COMMENT_FIELDS} pullRequestReview { fullDatabaseId }`,
);

function buildPagedFieldSelections(pageSize: number): Record<PagedField, string> {
  return {
    comments: buildPageSelection(COMMENT_FIELDS),
    reviews: buildPageSelection(`${COMMENT_FIELDS} state submittedAt commit { oid }`),
    reviewThreads: buildPageSelection(
      `id path diffSide line startLine originalLine originalStartLine isResolved resolvedBy { __typename login databaseId } comments(first: ${pageSize}) ${THREAD_COMMENTS_SELECTION}`,
    ),
    commits: buildPageSelection(
      "commit { oid message author { email } signature { isValid wasSignedByGitHub } }",
    ),
  };
}

export type PagedField = "comments" | "reviews" | "reviewThreads" | "commits";

/**
 * Fields that need permissions a token may lack, or that refer to other repositories and private Apps. A review does
 * not require them.
 */
export const OPTIONAL_FIELDS = [
  "statusCheckRollup",
  "closingIssuesReferences",
  "requestedReviewer",
  "app",
  "workflowRun",
];

/** The query is independent of the size of the change, because the code is read from git. */
export function buildPullQuery(isAppToken: boolean, pageSize = MAX_PAGE_SIZE): string {
  // For a token without `read:org`, GitHub rejects any query that names `Team`, even under `@skip`.
  const reviewerSelection = `requestedReviewer { ... on User { login } ${isAppToken ? "... on Team { slug }" : ""} }`;
  return `
query Pull($owner: String!, $name: String!, $number: Int!, $appId: Int, $asApp: Boolean!) {
  repository(owner: $owner, name: $name) {
    databaseId name owner { login }
    mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed
    defaultBranchRef { name target { oid } }
    policy: object(expression: "HEAD:${POLICY_FILE}") { ... on Blob { text isBinary } }
    pullRequest(number: $number) {
      id fullDatabaseId number url title body state isDraft isCrossRepository createdAt updatedAt
      author ${ACTOR_SELECTION} headRefName headRefOid baseRefName baseRefOid
      editor ${ACTOR_SELECTION} lastEditedAt
      titleChanges: timelineItems(last: 1, itemTypes: [RENAMED_TITLE_EVENT]) {
        nodes { ... on RenamedTitleEvent { actor ${ACTOR_SELECTION} } }
      }
      labels(first: 100) { nodes { name } }
      reviewRequests(first: 100) { nodes { ${reviewerSelection} } }
      timelineItems(last: 100, itemTypes: [LABELED_EVENT, REVIEW_REQUESTED_EVENT]) {
        nodes {
          ... on LabeledEvent { id createdAt actor ${ACTOR_SELECTION} label { name } }
          ... on ReviewRequestedEvent { id createdAt actor ${ACTOR_SELECTION} ${reviewerSelection} }
        }
      }
      baseChanges: timelineItems(last: 1, itemTypes: [BASE_REF_CHANGED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT, BASE_REF_FORCE_PUSHED_EVENT]) {
        nodes {
          ... on BaseRefChangedEvent { id createdAt }
          ... on AutomaticBaseChangeSucceededEvent { id createdAt }
          ... on BaseRefForcePushedEvent { id createdAt }
        }
      }
      forcePushes: timelineItems(last: 1, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) {
        nodes { ... on HeadRefForcePushedEvent { createdAt } }
      }
      baseRef { associatedPullRequests(states: OPEN, first: 10) { nodes { number isCrossRepository } } }
      mergeable mergeStateStatus mergedBy ${ACTOR_SELECTION} isMergeQueueEnabled
      mergeQueueEntry { id enqueuer ${ACTOR_SELECTION} headCommit { oid } }
      closingIssuesReferences(first: 10) { nodes { number title body repository { databaseId } } }
      ${Object.entries(buildPagedFieldSelections(pageSize))
        .map(([field, selection]) => `${field}(first: ${pageSize}) ${selection}`)
        .join("\n")}
      lastCommit: commits(last: 1) {
        nodes {
          commit {
            oid committedDate parents(first: 1) { totalCount }
            statusCheckRollup { contexts(first: ${pageSize}) ${CHECKS_SELECTION} }
            allSuites: checkSuites(last: 100) @include(if: $asApp) {
              totalCount nodes { ${SUITE_FIELDS} }
            }
            checkSuites(last: 10, filterBy: { appId: $appId }) @include(if: $asApp) {
              nodes {
                checkRuns(last: 10, filterBy: { checkName: "${CHECK_NAME}", checkType: LATEST }) {
                  nodes { databaseId conclusion title summary }
                }
              }
            }
          }
        }
      }
    }
  }
}`;
}

export function buildNextPageQuery(
  type: "PullRequest" | "PullRequestReviewThread",
  field: PagedField,
  pageSize: number,
): string {
  const selection =
    type === "PullRequest" ? buildPagedFieldSelections(pageSize)[field] : THREAD_COMMENTS_SELECTION;
  return `
query NextPage($id: ID!, $cursor: String) {
  node(id: $id) { ... on ${type} { page: ${field}(first: ${pageSize}, after: $cursor) ${selection} } }
}`;
}

export const NEXT_CHECKS_QUERY = `
query NextChecks($owner: String!, $name: String!, $oid: GitObjectID!, $cursor: String, $pageSize: Int!) {
  repository(owner: $owner, name: $name) {
    commit: object(oid: $oid) { ... on Commit { statusCheckRollup { contexts(first: $pageSize, after: $cursor) ${CHECKS_SELECTION} } } }
  }
}`;
