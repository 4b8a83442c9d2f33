// Generated from the queries and GitHub's schema by `npm run graphql:generate`. Do not edit.

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
export type CheckAnnotationLevel =
  | 'FAILURE'
  | 'NOTICE'
  | 'WARNING';

export type CheckConclusionState =
  | 'ACTION_REQUIRED'
  | 'TIMED_OUT'
  | 'CANCELLED'
  | 'FAILURE'
  | 'SUCCESS'
  | 'NEUTRAL'
  | 'SKIPPED'
  | 'STARTUP_FAILURE'
  | 'STALE';

export type CheckStatusState =
  | 'REQUESTED'
  | 'QUEUED'
  | 'IN_PROGRESS'
  | 'COMPLETED'
  | 'WAITING'
  | 'PENDING';

export type DiffSide =
  | 'LEFT'
  | 'RIGHT';

export type MergeStateStatus =
  | 'DIRTY'
  | 'UNKNOWN'
  | 'BLOCKED'
  | 'BEHIND'
  | 'DRAFT'
  | 'UNSTABLE'
  | 'HAS_HOOKS'
  | 'CLEAN';

export type MergeableState =
  | 'MERGEABLE'
  | 'CONFLICTING'
  | 'UNKNOWN';

export type PullRequestReviewState =
  | 'PENDING'
  | 'COMMENTED'
  | 'APPROVED'
  | 'CHANGES_REQUESTED'
  | 'DISMISSED';

export type PullRequestState =
  | 'OPEN'
  | 'CLOSED'
  | 'MERGED';

export type ReactionContent =
  | 'THUMBS_UP'
  | 'THUMBS_DOWN'
  | 'LAUGH'
  | 'HOORAY'
  | 'CONFUSED'
  | 'HEART'
  | 'ROCKET'
  | 'EYES';

export type StatusState =
  | 'EXPECTED'
  | 'ERROR'
  | 'FAILURE'
  | 'PENDING'
  | 'SUCCESS';

export type PullQueryVariables = Exact<{
  owner: string;
  name: string;
  number: number;
  appId?: number | null | undefined;
  asApp: boolean;
}>;


export type PullQuery = { repository: { databaseId: number | null, name: string, mergeCommitAllowed: boolean, squashMergeAllowed: boolean, rebaseMergeAllowed: boolean, owner: { login: string }, defaultBranchRef: { name: string, target: { oid: string } | null } | null, policy:
      | { text: string | null, isBinary: boolean | null }
      | Record<PropertyKey, never>
     | null, pullRequest: { id: string, fullDatabaseId: string | null, number: number, url: string, title: string, body: string, state: PullRequestState, isDraft: boolean, isCrossRepository: boolean, createdAt: string, updatedAt: string, headRefName: string, headRefOid: string, baseRefName: string, baseRefOid: string, lastEditedAt: string | null, mergeable: MergeableState, mergeStateStatus: MergeStateStatus, isMergeQueueEnabled: boolean, author:
        | { __typename: 'Bot', databaseId: number | null, login: string }
        | { __typename: 'EnterpriseUserAccount', login: string }
        | { __typename: 'Mannequin', login: string }
        | { __typename: 'Organization', login: string }
        | { __typename: 'User', databaseId: number | null, login: string }
       | null, editor:
        | { __typename: 'Bot', databaseId: number | null, login: string }
        | { __typename: 'EnterpriseUserAccount', login: string }
        | { __typename: 'Mannequin', login: string }
        | { __typename: 'Organization', login: string }
        | { __typename: 'User', databaseId: number | null, login: string }
       | null, titleChanges: { nodes: Array<
          | { actor:
              | { __typename: 'Bot', databaseId: number | null, login: string }
              | { __typename: 'EnterpriseUserAccount', login: string }
              | { __typename: 'Mannequin', login: string }
              | { __typename: 'Organization', login: string }
              | { __typename: 'User', databaseId: number | null, login: string }
             | null }
          | Record<PropertyKey, never>
         | null> | null }, labels: { nodes: Array<{ name: string } | null> | null } | null, reviewRequests: { nodes: Array<{ requestedReviewer:
            | { slug: string }
            | { login: string }
            | Record<PropertyKey, never>
           | null } | null> | null } | null, timelineItems: { nodes: Array<
          | { id: string, createdAt: string, actor:
              | { __typename: 'Bot', databaseId: number | null, login: string }
              | { __typename: 'EnterpriseUserAccount', login: string }
              | { __typename: 'Mannequin', login: string }
              | { __typename: 'Organization', login: string }
              | { __typename: 'User', databaseId: number | null, login: string }
             | null, label: { name: string } }
          | { id: string, createdAt: string, actor:
              | { __typename: 'Bot', databaseId: number | null, login: string }
              | { __typename: 'EnterpriseUserAccount', login: string }
              | { __typename: 'Mannequin', login: string }
              | { __typename: 'Organization', login: string }
              | { __typename: 'User', databaseId: number | null, login: string }
             | null, requestedReviewer:
              | { slug: string }
              | { login: string }
              | Record<PropertyKey, never>
             | null }
          | Record<PropertyKey, never>
         | null> | null }, baseChanges: { nodes: Array<
          | { id: string, createdAt: string }
          | Record<PropertyKey, never>
         | null> | null }, forcePushes: { nodes: Array<
          | { createdAt: string }
          | Record<PropertyKey, never>
         | null> | null }, baseRef: { associatedPullRequests: { nodes: Array<{ number: number, isCrossRepository: boolean } | null> | null } } | null, mergedBy:
        | { __typename: 'Bot', databaseId: number | null, login: string }
        | { __typename: 'EnterpriseUserAccount', login: string }
        | { __typename: 'Mannequin', login: string }
        | { __typename: 'Organization', login: string }
        | { __typename: 'User', databaseId: number | null, login: string }
       | null, mergeQueueEntry: { id: string, enqueuer:
          | { __typename: 'Bot', databaseId: number | null, login: string }
          | { __typename: 'EnterpriseUserAccount', login: string }
          | { __typename: 'Mannequin', login: string }
          | { __typename: 'Organization', login: string }
          | { __typename: 'User', databaseId: number | null, login: string }
        , headCommit: { oid: string } | null } | null, closingIssuesReferences: { nodes: Array<{ number: number, title: string, body: string, repository: { databaseId: number | null } } | null> | null } | null, comments: { pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ id: string, fullDatabaseId: string | null, url: string, body: string, createdAt: string, author:
            | { __typename: 'Bot', databaseId: number | null, login: string }
            | { __typename: 'EnterpriseUserAccount', login: string }
            | { __typename: 'Mannequin', login: string }
            | { __typename: 'Organization', login: string }
            | { __typename: 'User', databaseId: number | null, login: string }
           | null, editor:
            | { __typename: 'Bot', databaseId: number | null, login: string }
            | { __typename: 'EnterpriseUserAccount', login: string }
            | { __typename: 'Mannequin', login: string }
            | { __typename: 'Organization', login: string }
            | { __typename: 'User', databaseId: number | null, login: string }
           | null } | null> | null }, reviews: { pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ id: string, fullDatabaseId: string | null, url: string, body: string, createdAt: string, state: PullRequestReviewState, submittedAt: string | null, author:
            | { __typename: 'Bot', databaseId: number | null, login: string }
            | { __typename: 'EnterpriseUserAccount', login: string }
            | { __typename: 'Mannequin', login: string }
            | { __typename: 'Organization', login: string }
            | { __typename: 'User', databaseId: number | null, login: string }
           | null, editor:
            | { __typename: 'Bot', databaseId: number | null, login: string }
            | { __typename: 'EnterpriseUserAccount', login: string }
            | { __typename: 'Mannequin', login: string }
            | { __typename: 'Organization', login: string }
            | { __typename: 'User', databaseId: number | null, login: string }
           | null, commit: { oid: string } | null } | null> | null } | null, reviewThreads: { pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ id: string, path: string, diffSide: DiffSide, line: number | null, startLine: number | null, originalLine: number | null, originalStartLine: number | null, isResolved: boolean, resolvedBy: { __typename: 'User', login: string, databaseId: number | null } | null, comments: { pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ id: string, fullDatabaseId: string | null, url: string, body: string, createdAt: string, author:
                | { __typename: 'Bot', databaseId: number | null, login: string }
                | { __typename: 'EnterpriseUserAccount', login: string }
                | { __typename: 'Mannequin', login: string }
                | { __typename: 'Organization', login: string }
                | { __typename: 'User', databaseId: number | null, login: string }
               | null, editor:
                | { __typename: 'Bot', databaseId: number | null, login: string }
                | { __typename: 'EnterpriseUserAccount', login: string }
                | { __typename: 'Mannequin', login: string }
                | { __typename: 'Organization', login: string }
                | { __typename: 'User', databaseId: number | null, login: string }
               | null, pullRequestReview: { fullDatabaseId: string | null } | null } | null> | null } } | null> | null }, commits: { pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<{ commit: { oid: string, message: string, author: { email: string | null } | null, signature: { isValid: boolean, wasSignedByGitHub: boolean } | null } } | null> | null }, lastCommit: { nodes: Array<{ commit: { oid: string, committedDate: string, parents: { totalCount: number }, statusCheckRollup: { contexts: { totalCount: number, pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<
                  | { databaseId: number | null, name: string, conclusion: CheckConclusionState | null, title: string | null, summary: string | null, checkSuite: { databaseId: number | null, status: CheckStatusState, conclusion: CheckConclusionState | null, updatedAt: string, app: { databaseId: number | null, slug: string } | null, workflowRun: { event: string, workflow: { databaseId: number | null, name: string } } | null }, annotations: { nodes: Array<{ path: string, message: string, annotationLevel: CheckAnnotationLevel | null, location: { start: { line: number } } } | null> | null } | null }
                  | { context: string, state: StatusState, description: string | null }
                 | null> | null } } | null, allSuites?: { totalCount: number, nodes: Array<{ databaseId: number | null, status: CheckStatusState, conclusion: CheckConclusionState | null, updatedAt: string, app: { databaseId: number | null, slug: string } | null, workflowRun: { event: string, workflow: { databaseId: number | null, name: string } } | null } | null> | null } | null, checkSuites?: { nodes: Array<{ checkRuns: { nodes: Array<{ databaseId: number | null, conclusion: CheckConclusionState | null, title: string | null, summary: string | null } | null> | null } | null } | null> | null } | null } } | null> | null } } | null } | null };

export type NextChecksQueryVariables = Exact<{
  owner: string;
  name: string;
  oid: string;
  cursor?: string | null | undefined;
  pageSize: number;
}>;


export type NextChecksQuery = { repository: { commit:
      | { statusCheckRollup: { contexts: { totalCount: number, pageInfo: { hasNextPage: boolean, endCursor: string | null }, nodes: Array<
              | { databaseId: number | null, name: string, conclusion: CheckConclusionState | null, title: string | null, summary: string | null, checkSuite: { databaseId: number | null, status: CheckStatusState, conclusion: CheckConclusionState | null, updatedAt: string, app: { databaseId: number | null, slug: string } | null, workflowRun: { event: string, workflow: { databaseId: number | null, name: string } } | null }, annotations: { nodes: Array<{ path: string, message: string, annotationLevel: CheckAnnotationLevel | null, location: { start: { line: number } } } | null> | null } | null }
              | { context: string, state: StatusState, description: string | null }
             | null> | null } } | null }
      | Record<PropertyKey, never>
     | null } | null };

export type BranchQueryVariables = Exact<{
  owner: string;
  name: string;
  ref: string;
}>;


export type BranchQuery = { repository: { id: string, object: { oid: string } | null } | null };

export type IssueQueryVariables = Exact<{
  owner: string;
  name: string;
  number: number;
}>;


export type IssueQuery = { repository: { issueOrPullRequest:
      | { __typename: 'Issue', title: string, body: string, repository: { name: string, isPrivate: boolean, owner: { login: string } } }
      | { __typename: 'PullRequest', title: string, body: string, repository: { name: string, isPrivate: boolean, owner: { login: string } } }
     | null } | null };

export type PolicyFilesQueryVariables = Exact<{
  owner: string;
  name: string;
}>;


export type PolicyFilesQuery = { repository: { databaseId: number | null, policy:
      | { text: string | null, isBinary: boolean | null }
      | Record<PropertyKey, never>
     | null, top:
      | { entries: Array<{ name: string }> | null }
      | Record<PropertyKey, never>
     | null, github:
      | { entries: Array<{ name: string }> | null }
      | Record<PropertyKey, never>
     | null, config:
      | { entries: Array<{ name: string }> | null }
      | Record<PropertyKey, never>
     | null } | null };

export type ReactionsQueryVariables = Exact<{
  ids: Array<string | number> | string | number;
}>;


export type ReactionsQuery = { nodes: Array<
    | { id: string, reactionGroups: Array<{ content: ReactionContent, reactors: { totalCount: number } }> | null }
    | Record<PropertyKey, never>
   | null> };

export type VisibilityQueryVariables = Exact<{
  owner: string;
  name: string;
}>;


export type VisibilityQuery = { repository: { databaseId: number | null, isPrivate: boolean } | null };
