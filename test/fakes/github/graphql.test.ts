import { expect, test } from "vitest";
import { createGitHubFixture, getFirstItem, PULL_PATH } from "./fixture.ts";

const AUTHOR_FIELDS = "author { __typename login ... on User { databaseId } ... on Bot { databaseId } }";
const INLINE_COMMENTS = [10, 30].map((line) => ({ path: "cart.ts", line, body: "Why?" }));

test("a repository returns its files at the default branch", async () => {
  const { repo, octokit } = await createGitHubFixture();
  const tipSha = await repo.commitFiles("main", {
    "policy.yml": "a: 1\n",
    "logo.png": Buffer.from([1, 0, 2]),
  });

  const response = await octokit.graphql(`{
    node(id: "${repo.nodeId}") { ... on Repository {
      databaseId name owner { login } isPrivate isArchived defaultBranchRef { name target { oid } }
      text: object(expression: "HEAD:policy.yml") { ...blob }
      binary: object(expression: "HEAD:logo.png") { ...blob }
      missing: object(expression: "HEAD:nothing here") { ...blob }
      root: object(expression: "HEAD:") { ... on Tree { entries { name } } }
    } }
  } fragment blob on Blob { text isBinary isTruncated byteSize }`);

  expect(response).toMatchObject({
    node: {
      databaseId: repo.id,
      defaultBranchRef: { name: "main", target: { oid: tipSha } },
      text: { text: "a: 1\n", isBinary: false, isTruncated: false, byteSize: 5 },
      binary: { text: null, isBinary: true },
      missing: null,
      root: { entries: ["cart.ts", "logo.png", "policy.yml", "untouched.ts"].map((name) => ({ name })) },
    },
  });
});

test("a bot's login is its slug without a suffix, and a deleted account is null", async () => {
  const { github, pull, queryPull } = await createGitHubFixture();
  for (const login of ["tribunal[bot]", "tribunal", "deleted-user"]) await pull.addComment(login, "Hello");
  github.deleteUser("deleted-user");

  expect(
    (await queryPull(`comments(first: 5) { nodes { viewerDidAuthor ${AUTHOR_FIELDS} } }`)).comments.nodes,
  ).toMatchObject([
    { viewerDidAuthor: true, author: { __typename: "Bot", login: "tribunal", databaseId: github.app.botId } },
    { viewerDidAuthor: false, author: { __typename: "User", login: "tribunal" } },
    { viewerDidAuthor: false, author: null },
  ]);
});

test("a pull request exposes its fork, its review requests and the issues that the token can access", async () => {
  const { github, repo, queryPull } = await createGitHubFixture();
  const siblingRepository = await github.createRepository("acme/sibling");
  const hiddenRepository = await github.createRepository("other/hidden");
  for (const repository of [repo, siblingRepository, hiddenRepository])
    repository.openIssue({ title: repository.name });
  const body = "Fixes #2, fixes acme/sibling#1 and closes other/hidden#1";
  const pull = await repo.openPull({ author: "outsider", body, fork: true, files: { "new.ts": "new\n" } });
  await pull.addLabel("triager", "urgent");
  await pull.requestReview("triager", { team: "reviewers" });
  await pull.deleteFork();
  await expect(
    queryPull("reviewRequests(first: 1) { nodes { requestedReviewer { __typename } } }", pull),
  ).rejects.toThrow("not accessible");
  await repo.grantAppPermissions({ members: "read" });

  const response = await queryPull(
    `fullDatabaseId isCrossRepository headRepository { name }
    closingIssuesReferences(first: 5) { nodes { title repository { databaseId } } }
    reviewRequests(first: 5) { nodes { requestedReviewer { ... on Team { slug } } } }
    timelineItems(last: 5, itemTypes: [LABELED_EVENT]) { nodes { ... on LabeledEvent { actor { login } label { name } } } }`,
    pull,
  );

  expect(response).toEqual({
    fullDatabaseId: String(pull.id),
    isCrossRepository: true,
    headRepository: null,
    closingIssuesReferences: {
      nodes: [repo, siblingRepository].map(({ name, id }) => ({
        title: name,
        repository: { databaseId: id },
      })),
    },
    reviewRequests: { nodes: [{ requestedReviewer: { slug: "reviewers" } }] },
    timelineItems: { nodes: [{ actor: { login: "triager" }, label: { name: "urgent" } }] },
  });
});

test("a commit exposes check runs and statuses, and its check suites can be filtered by App", async () => {
  const { github, pull, octokit, queryPull } = await createGitHubFixture();
  const queryHeadCommit = async (fields: string) =>
    (await queryPull(`commits(last: 1) { nodes { commit { ${fields} } } }`)).commits.nodes[0].commit;
  const rollupFields =
    "statusCheckRollup { state contexts(first: 9) { nodes { ... on CheckRun { name } ... on StatusContext { context } } } }";
  const queryAppCheckRuns = async (type: string) => {
    const checkRunFields = `checkRuns(first: 9, filterBy: { checkName: "Tribunal", checkType: ${type} }) { nodes { conclusion } }`;
    return (
      await queryHeadCommit(
        `checkSuites(first: 9, filterBy: { appId: ${github.app.id} }) { nodes { ${checkRunFields} } }`,
      )
    ).checkSuites.nodes;
  };
  expect(await queryHeadCommit(`author { user { login } } ${rollupFields}`)).toEqual({
    author: { user: { login: "author" } },
    statusCheckRollup: null,
  });

  await pull.reportCheck({ name: "build", conclusion: "success" });
  await pull.reportStatus({ context: "deploy", state: "pending" });
  for (const conclusion of ["failure", "success"]) {
    await octokit.request("POST /repos/acme/shop/check-runs" as string, {
      name: "Tribunal",
      head_sha: pull.head,
      conclusion,
    });
  }

  expect((await queryHeadCommit(rollupFields)).statusCheckRollup).toEqual({
    state: "PENDING",
    contexts: { nodes: [{ name: "build" }, { name: "Tribunal" }, { context: "deploy" }] },
  });
  expect(await queryAppCheckRuns("LATEST")).toEqual([{ checkRuns: { nodes: [{ conclusion: "SUCCESS" }] } }]);
  expect(await queryAppCheckRuns("ALL")).toEqual([
    { checkRuns: { nodes: [{ conclusion: "FAILURE" }, { conclusion: "SUCCESS" }] } },
  ]);
});

test("connections paginate in both directions", async () => {
  const { pull, queryPull } = await createGitHubFixture();
  for (const body of ["1", "2", "3"]) await pull.addComment("author", body);
  const fetchCommentPage = async (paging: string) =>
    (await queryPull(`comments(${paging}) { nodes { body } pageInfo { hasNextPage startCursor endCursor } }`))
      .comments;

  const firstPage = await fetchCommentPage("first: 2");
  const lastPage = await fetchCommentPage(`first: 2, after: "${firstPage.pageInfo.endCursor}"`);

  expect(firstPage).toMatchObject({ nodes: [{ body: "1" }, { body: "2" }], pageInfo: { hasNextPage: true } });
  expect(lastPage).toMatchObject({ nodes: [{ body: "3" }], pageInfo: { hasNextPage: false } });
  expect((await fetchCommentPage(`last: 1, before: "${lastPage.pageInfo.startCursor}"`)).nodes).toEqual([
    { body: "2" },
  ]);
});

test.each([
  ["verdict", "Cannot query field"],
  ["milestone { title }", "does not implement PullRequest.milestone"],
  ['reviews(first: 1, author: "author") { totalCount }', "does not implement PullRequest.reviews(author:)"],
  ["comments { nodes { id } }", "must provide a `first` or `last`"],
  ["comments(first: 101) { nodes { id } }", "exceeds the limit of 100"],
  [
    "reviewThreads(first: 100) { nodes { comments(first: 100) { nodes { reactions(first: 50) { totalCount } } } } }",
    "500,000",
  ],
])("requesting %s is a violation", async (fields, expectedMessage) => {
  const { github, queryPull } = await createGitHubFixture();

  await expect(queryPull(fields)).rejects.toThrow(expectedMessage);
  expect(github.violations.splice(0)).toEqual([expect.stringContaining(expectedMessage)]);
});

test("replies accumulate in a pending review and are submitted together", async () => {
  const { github, pull, octokit, postReview, takeEvents } = await createGitHubFixture();
  await pull.submitReview("maintainer", { event: "COMMENT", comments: INLINE_COMMENTS });
  const { data: pendingReview } = await postReview({ body: "" });
  const replyMutations = pull.threads.map(
    ({ id }, index) => `reply${index}: addPullRequestReviewThreadReply(input: {
      pullRequestReviewThreadId: "${id}", pullRequestReviewId: "${pendingReview.node_id}", body: "Because" }) { comment { id } }`,
  );
  takeEvents();

  await octokit.graphql(`mutation { ${replyMutations.join("\n")} }`);
  expect(github.requests.at(-1)).toMatchObject({ kind: "graphql", isWrite: true });
  expect(pull.threads.map((thread) => thread.comments.length)).toEqual([1, 1]);
  await octokit.request(`POST ${PULL_PATH}/reviews/${pendingReview.id}/events`, { event: "COMMENT" });

  expect(pull.threads.map((thread) => thread.comments.length)).toEqual([2, 2]);
  expect(pull.reviews).toHaveLength(2);
  expect(takeEvents()).toHaveLength(3);
});

test("resolving a thread requires contents: write, and a rejected mutation does not affect the others", async () => {
  const { pull, octokit, mintToken, createClient } = await createGitHubFixture();
  await pull.submitReview("maintainer", { event: "COMMENT", comments: INLINE_COMMENTS });
  const input = `input: { threadId: "${getFirstItem(pull.threads).id}" }`;
  const scopedClient = createClient(await mintToken({ permissions: { pull_requests: "write" } }));

  const rejectedMutation = scopedClient.graphql(`mutation {
    resolveReviewThread(${input}) { thread { id } }
    addReaction(input: { subjectId: "${pull.nodeId}", content: EYES }) { reaction { content } }
  }`);
  await expect(rejectedMutation).rejects.toMatchObject({
    errors: [{ type: "FORBIDDEN" }],
    data: { resolveReviewThread: null, addReaction: { reaction: { content: "EYES" } } },
  });

  expect(
    await octokit.graphql(`mutation { resolveReviewThread(${input}) { thread { resolvedBy { login } } } }`),
  ).toEqual({
    resolveReviewThread: { thread: { resolvedBy: { login: "tribunal[bot]" } } },
  });
  await octokit.graphql(`mutation { unresolveReviewThread(${input}) { clientMutationId } }`);
  expect(getFirstItem(pull.threads).resolved).toBe(false);
});

test("another installation's nodes are not found", async () => {
  const { github, octokit } = await createGitHubFixture();
  const hiddenRepository = await github.createRepository("other/hidden");

  for (const field of [
    `node(id: "${hiddenRepository.nodeId}")`,
    'repository(owner: "other", name: "hidden")',
  ]) {
    await expect(octokit.graphql(`{ ${field} { id } }`)).rejects.toMatchObject({
      errors: [{ type: "NOT_FOUND" }],
    });
  }
});
