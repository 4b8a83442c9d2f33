import { expect, test } from "vitest";
import { buildSourceFile, CHANGED_SOURCE, createGitHubFixture, getFirstItem } from "./fixture.ts";

async function setUpMerging() {
  const fixture = await createGitHubFixture();
  const mergePull = (body: object = {}, { number } = fixture.pull) =>
    fixture.octokit.request(`PUT /repos/acme/shop/pulls/${number}/merge`, { ...body });
  return { ...fixture, mergePull };
}

test.each([
  ["merge", { message: "Merge pull request #1 from acme/change-1\n\nChange the cart", verified: true }, 2, 5],
  ["squash", { message: "Change the cart (#1)\n\n* Change the cart\n\n* Add more", author: "author" }, 1, 3],
  ["rebase", { message: "Add more", author: "author", verified: false }, 1, 4],
])(
  "the %s method creates the expected commits despite failed CI and a change request",
  async (method, expectedTip, parentCount, commitCount) => {
    const { github, repo, pull, mergePull, queryPull } = await setUpMerging();
    await pull.push({ "more.ts": "more\n" }, { message: "Add more" });
    await repo.commitFiles("main", { "meanwhile.ts": "meanwhile\n" });
    await pull.reportCheck({ name: "build", conclusion: "failure" });
    await pull.submitReview("maintainer", { event: "REQUEST_CHANGES", body: "No" });

    const { sha } = (await mergePull({ sha: pull.head, merge_method: method })).data;

    const commits = repo.listCommits("main");
    expect(getFirstItem(commits)).toMatchObject({ sha, ...expectedTip });
    expect([getFirstItem(commits).parents.length, commits.length]).toEqual([parentCount, commitCount]);
    expect(
      ["cart.ts", "more.ts", "meanwhile.ts"].map((path) => repo.readFile("main", path)?.content.toString()),
    ).toEqual([CHANGED_SOURCE, "more\n", "meanwhile\n"]);
    expect([pull.state, pull.mergedBy]).toEqual(["merged", "tribunal[bot]"]);
    expect(
      await queryPull("state merged mergedBy { login } mergeCommit { oid } commits(last: 1) { totalCount }"),
    ).toEqual({
      state: "MERGED",
      merged: true,
      mergedBy: { login: "tribunal" },
      mergeCommit: { oid: sha },
      commits: { totalCount: 2 },
    });
    expect(github.webhooks.deliveries.at(-1)).toMatchObject({
      action: "closed",
      payload: { pull_request: { state: "closed", merged: true, merge_commit_sha: sha } },
    });
    await expect(mergePull()).rejects.toMatchObject({ status: 405 });
  },
);

test("a rejected merge leaves the base branch and the pull request unchanged", async () => {
  const { repo, pull, mergePull, queryPull } = await setUpMerging();
  async function expectMergeError(status: number, reason: string, body?: object) {
    const baseTipSha = repo.getBranchTip("main");
    await expect(mergePull(body)).rejects.toMatchObject({ status, message: expect.stringContaining(reason) });
    expect([repo.getBranchTip("main"), pull.state]).toEqual([baseTipSha, "open"]);
  }

  await expectMergeError(409, "Head branch was modified", { sha: repo.getBranchTip("main") });
  await pull.convertToDraft();
  await expectMergeError(405, "draft");
  await pull.markReady();
  repo.setMergeMethods({ squash: false });
  await expectMergeError(405, "Squash merges", { merge_method: "squash" });
  await repo.commitFiles("main", { "cart.ts": buildSourceFile({ 10: "theirs" }) });
  await expectMergeError(405, "not mergeable");
  await pull.push({ "cart.ts": buildSourceFile({ 10: "theirs", 30: "changed too" }) });
  await expectMergeError(405, "can't be rebased", { merge_method: "rebase" });
  repo.requireApprovals(1);
  await expectMergeError(405, "approving review");
  repo.requireMergeQueue("main");
  await expectMergeError(405, "merge queue");

  expect(await queryPull("repository { mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed }")).toEqual({
    repository: { mergeCommitAllowed: true, squashMergeAllowed: false, rebaseMergeAllowed: true },
  });
});

test("mergeability depends on CI, the rules and the current base, and can be delayed", async () => {
  const { repo, pull, queryPull } = await setUpMerging();
  const readMergeState = async () => Object.values(await queryPull("mergeable mergeStateStatus")).join(" ");

  expect(await readMergeState()).toBe("MERGEABLE CLEAN");
  await pull.reportStatus({ context: "deploy", state: "failure" });
  expect(await readMergeState()).toBe("MERGEABLE UNSTABLE");
  repo.requireApprovals(1);
  repo.delayMergeability();
  expect(await readMergeState()).toBe("MERGEABLE BLOCKED");
  await repo.commitFiles("main", { "cart.ts": buildSourceFile({ 10: "theirs" }) });
  expect([await readMergeState(), await readMergeState()]).toEqual(["UNKNOWN UNKNOWN", "CONFLICTING DIRTY"]);
});

test("a parent pull request is visible through the base ref, and through the stack once one exists", async () => {
  const { repo, pull, mergePull, queryPull } = await setUpMerging();
  const upperPull = await repo.openPull({ base: pull.branch, files: { "upper.ts": "upper\n" } });
  const fields = `stackEntry { position } stack { baseRefName entries(first: 5) { nodes { pullRequest { state } } } }
    baseRef { name associatedPullRequests(states: OPEN, first: 5) { nodes { number } } }
    timelineItems(last: 5, itemTypes: BASE_REF_CHANGED_EVENT) { nodes { ... on BaseRefChangedEvent { previousRefName } } }`;
  expect(await queryPull(fields, upperPull)).toMatchObject({
    stack: null,
    baseRef: { name: pull.branch, associatedPullRequests: { nodes: [{ number: pull.number }] } },
  });

  repo.createStack(pull, upperPull);
  await expect(mergePull({}, upperPull)).rejects.toMatchObject({ status: 403 });
  await pull.merge("maintainer");

  expect(await queryPull(fields, upperPull)).toEqual({
    stackEntry: { position: 2 },
    stack: {
      baseRefName: "main",
      entries: { nodes: [{ pullRequest: { state: "MERGED" } }, { pullRequest: { state: "OPEN" } }] },
    },
    baseRef: { name: "main", associatedPullRequests: { nodes: [] } },
    timelineItems: { nodes: [{ previousRefName: pull.branch }] },
  });
});

test("failed CI sends a webhook, and exposes its text and annotations", async () => {
  const { pull, queryPull, takeEvents } = await setUpMerging();
  const annotations = [{ path: "cart.ts", line: 10, message: "Expected 2" }];
  await pull.reportCheck({ name: "build", conclusion: "failure", text: "1 failed", annotations });
  await pull.reportStatus({ context: "deploy", state: "pending" });

  const { statusCheckRollup } =
    await queryPull(`statusCheckRollup { contexts(first: 1) { totalCount pageInfo { hasNextPage }
    nodes { ... on CheckRun { text annotations(first: 5) { nodes { path message location { start { line } } } } } } } }`);

  const expectedAnnotation = { path: "cart.ts", message: "Expected 2", location: { start: { line: 10 } } };
  expect(statusCheckRollup.contexts).toEqual({
    totalCount: 2,
    pageInfo: { hasNextPage: true },
    nodes: [{ text: "1 failed", annotations: { nodes: [expectedAnnotation] } }],
  });
  expect(takeEvents()).toEqual(expect.arrayContaining(["check_run.completed", "status."]));
});

test("a push remaps an inline comment's lines and preserves its hunk, and an edit records the editor", async () => {
  const { pull, queryPull } = await setUpMerging();
  const originalHead = pull.head;
  await pull.submitReview("maintainer", {
    event: "COMMENT",
    comments: [{ path: "cart.ts", startLine: 9, line: 10, body: "Hm" }],
  });
  await pull.push({ "cart.ts": `first\n${CHANGED_SOURCE}` });
  await pull.editThread("author", getFirstItem(pull.threads), "Other words");

  const { reviewThreads } =
    await queryPull(`reviewThreads(first: 1) { nodes { startLine line subjectType comments(first: 1) {
    nodes { diffHunk lastEditedAt editor { login } originalCommit { oid } commit { parents(first: 2) { nodes { oid } } } } } } }`);

  const expectedComment = {
    diffHunk: expect.stringMatching(/^@@ -7,7 \+7,7 @@.*\n\+changed$/s),
    lastEditedAt: expect.any(String),
    editor: { login: "author" },
    originalCommit: { oid: originalHead },
    commit: { parents: { nodes: [{ oid: originalHead }] } },
  };
  expect(reviewThreads.nodes).toEqual([
    { startLine: 10, line: 11, subjectType: "LINE", comments: { nodes: [expectedComment] } },
  ]);
});
