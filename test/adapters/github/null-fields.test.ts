import { expect, test } from "vitest";
import { readPull } from "#/lib/adapters/github/read-pull.ts";

const CREATED_AT = "2026-01-01T00:00:00Z";
const USER_NODE = { __typename: "User", login: "alice", databaseId: 1 };
const COMMENT_NODE = {
  id: "C1",
  fullDatabaseId: "1",
  body: "Text",
  createdAt: CREATED_AT,
  author: USER_NODE,
  editor: null,
};

const buildPage = (...nodes) => ({ nodes, totalCount: nodes.length, pageInfo: { hasNextPage: false } });

/**
 * Reads a pull request from a response with `pullFields` and `repositoryFields`. A request for a second page returns
 * null.
 */
function readTestPull(pullFields = {}, repositoryFields = {}) {
  const commit = { oid: "head", parents: { totalCount: 1 }, statusCheckRollup: null };
  const pullRequest = {
    fullDatabaseId: "1",
    author: USER_NODE,
    headRefOid: "head",
    baseRefName: "release",
    baseRef: { associatedPullRequests: buildPage() },
    reviews: buildPage({ ...COMMENT_NODE, state: "APPROVED", commit }),
    lastCommit: buildPage({ commit }),
    comments: buildPage(),
    reviewThreads: buildPage(),
    commits: buildPage(),
    labels: buildPage(),
    reviewRequests: buildPage(),
    timelineItems: buildPage(),
    titleChanges: buildPage(),
    baseChanges: buildPage(),
    forcePushes: buildPage(),
    ...pullFields,
  };
  const repository = { databaseId: 1, owner: { login: "acme" }, pullRequest, ...repositoryFields };
  const api = { requestGraphql: async () => ({ repository, node: null }) };
  return readPull(api, { owner: "acme", name: "shop", number: 1 }, { id: 7, slug: "tribunal" });
}

test.each([
  "reviews",
  "reviewThreads",
  "comments",
  "commits",
  "labels",
  "reviewRequests",
  "timelineItems",
  "titleChanges",
  "baseChanges",
  "forcePushes",
])("a null list or node in %s fails the read, so that no decision uses incomplete data", async (field) => {
  for (const connection of [null, { nodes: null }, buildPage(null)])
    await expect(readTestPull({ [field]: connection })).rejects.toThrow(
      new RegExp(`^GitHub returned null for (a node of )?${field}\\.$`),
    );
});

test.each([
  ["pullRequest", {}, { pullRequest: null }],
  ["the id of the repository", {}, { databaseId: null }],
  ["the head of the default branch", {}, { defaultBranchRef: { name: "main", target: null } }],
  ["fullDatabaseId", { comments: buildPage({ ...COMMENT_NODE, fullDatabaseId: null }) }, {}],
  ["a node of comments", { reviewThreads: buildPage({ comments: buildPage(null) }) }, {}],
  ["a node of associatedPullRequests", { baseRef: { associatedPullRequests: buildPage(null) } }, {}],
  ["reviews", { reviews: { nodes: [], pageInfo: { hasNextPage: true, endCursor: "1" } } }, {}],
  ["the cursor of reviews", { reviews: { nodes: [], pageInfo: { hasNextPage: true, endCursor: null } } }, {}],
])("null for %s fails the read", async (fieldName, pullFields, repositoryFields) => {
  await expect(readTestPull(pullFields, repositoryFields)).rejects.toThrow(
    `GitHub returned null for ${fieldName}.`,
  );
});

test.each([
  ["a deleted author", { author: null }, { author: { id: null, login: "ghost", isBot: false } }],
  [
    "an imported author",
    { author: { __typename: "Mannequin", login: "bob" } },
    { author: { id: null, login: "bob" } },
  ],
  [
    "a hidden team",
    { reviewRequests: buildPage({ requestedReviewer: null }) },
    { hasHiddenTeamRequest: true, requestedReviewers: [{ name: "", requestTimes: [] }] },
  ],
  [
    "a bot as requested reviewer",
    { reviewRequests: buildPage({ requestedReviewer: {} }) },
    { hasHiddenTeamRequest: false, requestedReviewers: [{ name: "", requestTimes: [] }] },
  ],
  ["inaccessible linked issues", { closingIssuesReferences: { nodes: null } }, { issues: [] }],
  ["a deleted base branch", { baseRef: null }, { parentPullNumbers: [] }],
  ["a null last commit", { lastCommit: buildPage(null) }, { hasAllChecks: false }],
])("a pull request with %s is read", async (_description, pullFields, expected) => {
  expect(await readTestPull(pullFields)).toMatchObject(expected);
});

test.each([
  ["a missing file", null, null],
  ["a directory", {}, null],
  ["an empty file", { text: "", isBinary: false }, ""],
  ["a binary file", { text: null, isBinary: true }, "\0"],
  ["a file of unknown encoding", { text: null, isBinary: null }, "\0"],
])("the policy source of %s is absent only if there is no file", async (_description, policy, expected) => {
  expect((await readTestPull({}, { policy })).repository.policySource).toBe(expected);
});
