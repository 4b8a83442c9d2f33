import { expect, test } from "vitest";
import { buildSourceFile, CHANGED_SOURCE, createGitHubFixture, getFirstItem, PULL_PATH } from "./fixture.ts";

const buildDraftComment = (anchor: object = {}) => ({
  path: "cart.ts",
  body: "Look here",
  line: 10,
  ...anchor,
});
const buildExpectedError = (reason: string) => ({
  status: 422,
  response: { data: { errors: [expect.stringContaining(reason)] } },
});

test("a review with N comments is stored and sends 1 + N events", async () => {
  const { pull, postReview, takeEvents } = await createGitHubFixture();
  takeEvents();
  const comments = [
    buildDraftComment({ start_line: 7, line: 13 }),
    buildDraftComment({ side: "LEFT", line: 30 }),
  ];

  const { status, data: responseBody } = await postReview({
    event: "REQUEST_CHANGES",
    commit_id: pull.head,
    comments,
  });

  expect(status).toBe(200);
  expect(pull.reviews).toEqual([
    {
      id: responseBody.id,
      author: "tribunal[bot]",
      state: "CHANGES_REQUESTED",
      body: "Summary",
      commit: pull.head,
    },
  ]);
  expect(pull.threads).toMatchObject([
    { startLine: 7, line: 13, side: "RIGHT" },
    { startLine: null, line: 30, side: "LEFT" },
  ]);
  expect(takeEvents()).toEqual([
    "pull_request_review.submitted",
    "pull_request_review_comment.created",
    "pull_request_review_comment.created",
  ]);
});

test.each([
  ["directly above a hunk", { line: 6 }, "Line could not"],
  ["directly below a hunk", { line: 14 }, "Line could not"],
  ["across two hunks", { start_line: 10, line: 30 }, "Line could not"],
  ["whose start_line is after its line", { start_line: 11, line: 10 }, "Line could not"],
  ["whose start_line equals its line", { start_line: 10 }, "Line could not"],
  ["on the LEFT side of a line that was not deleted", { side: "LEFT", line: 9 }, "Line could not"],
  ["in an unchanged file", { path: "untouched.ts", line: 1 }, "Path could not"],
])("a review is rejected if it has an anchor %s", async (_, anchor, reason) => {
  const { pull, postReview } = await createGitHubFixture();

  const reviewRequest = postReview({
    event: "COMMENT",
    comments: [buildDraftComment(), buildDraftComment(anchor)],
  });

  await expect(reviewRequest).rejects.toMatchObject(buildExpectedError(reason));
  expect([pull.reviews, pull.threads]).toEqual([[], []]);
});

test("anchors are computed from the merge base, including for quoted, added and deleted paths", async () => {
  const { repo, pull, postReview } = await createGitHubFixture();
  await repo.commitFiles("main", { "untouched.ts": "changed on main\n" });
  const specialCharacterPath = 'src/za "żółć".ts';
  await pull.push({
    "cart.ts": null,
    "the basket.ts": CHANGED_SOURCE,
    [specialCharacterPath]: "++ b/other\n",
  });
  const submitReview = (...draftComments: object[]) =>
    postReview({ event: "COMMENT", comments: draftComments });

  await submitReview(
    buildDraftComment({ path: "the basket.ts" }),
    buildDraftComment({ path: specialCharacterPath, line: 1 }),
  );
  await expect(submitReview(buildDraftComment())).rejects.toMatchObject(buildExpectedError("Path could not"));
  await expect(submitReview(buildDraftComment({ path: "untouched.ts", line: 1 }))).rejects.toMatchObject(
    buildExpectedError("Path could not"),
  );
  await pull.push({ "untouched.ts": null });
  await submitReview(buildDraftComment({ path: "untouched.ts", side: "LEFT", line: 1 }));

  expect(pull.threads.map((thread) => thread.path)).toEqual([
    "the basket.ts",
    specialCharacterPath,
    "untouched.ts",
  ]);
});

test("a thread's line is remapped after a push, and the thread is outdated if that line changed", async () => {
  const { pull, octokit, postReview, queryPull } = await createGitHubFixture();
  const reviewedHead = pull.head;
  await pull.push({ "cart.ts": `new\nnew\n${buildSourceFile({ 10: "changed", 30: "fixed" })}` });
  await postReview({
    event: "COMMENT",
    commit_id: reviewedHead,
    comments: [buildDraftComment(), buildDraftComment({ line: 30 })],
  });

  const { reviewThreads } = await queryPull(
    "reviewThreads(first: 5) { nodes { line originalLine isOutdated comments(first: 1) { nodes { fullDatabaseId } } } }",
  );
  const outdatedCommentId = reviewThreads.nodes[1].comments.nodes[0].fullDatabaseId;
  const { data: responseBody } = await octokit.request(
    `POST ${PULL_PATH}/comments/${outdatedCommentId}/replies`,
    {
      body: "Fixed",
    },
  );

  expect(reviewThreads.nodes).toMatchObject([
    { line: 12, originalLine: 10, isOutdated: false },
    { line: null, originalLine: 30, isOutdated: true },
  ]);
  expect(responseBody).toMatchObject({
    line: null,
    original_line: 30,
    in_reply_to_id: Number(outdatedCommentId),
  });
  expect(pull.reviews.at(-1)).toMatchObject({ state: "COMMENTED", body: "" });
  await expect(
    octokit.request(`POST ${PULL_PATH}/comments/${responseBody.id}/replies`, { body: "More" }),
  ).rejects.toMatchObject({
    status: 422,
  });
});

test("a force push removes the old commit from the pull request", async () => {
  const { pull, postReview, queryPull } = await createGitHubFixture();
  const previousHead = pull.head;
  await postReview({ event: "COMMENT", body: "Seen" });
  await postReview({ event: "APPROVE" });
  await pull.forcePush({ "cart.ts": CHANGED_SOURCE });

  await expect(postReview({ event: "APPROVE", commit_id: previousHead })).rejects.toMatchObject(
    buildExpectedError("not part of"),
  );
  expect((await queryPull("reviews(first: 5) { nodes { commit { oid } } }")).reviews.nodes).toEqual([
    { commit: null },
    { commit: { oid: pull.head } },
  ]);
});

test("a review with an empty body, an oversized body or too many comments is rejected", async () => {
  const { pull, postReview } = await createGitHubFixture();

  await expect(postReview({ event: "COMMENT", body: "" })).rejects.toMatchObject(
    buildExpectedError("required"),
  );
  await expect(postReview({ event: "COMMENT", body: "x".repeat(65_537) })).rejects.toMatchObject(
    buildExpectedError("too long"),
  );
  await expect(
    postReview({ event: "COMMENT", comments: Array(31).fill(buildDraftComment()) }),
  ).rejects.toMatchObject(buildExpectedError("too quickly"));
  expect(pull.reviews).toEqual([]);
});

test("the App can only comment on its own pull request", async () => {
  const { repo, octokit } = await createGitHubFixture();
  const ownPull = await repo.openPull({ author: "tribunal[bot]", files: { "new.ts": "new\n" } });
  const submitReview = (event: string) =>
    octokit.request(`POST /repos/acme/shop/pulls/${ownPull.number}/reviews`, { event, body: "So" });

  await expect(submitReview("APPROVE")).rejects.toMatchObject(
    buildExpectedError("Can not approve your own pull request"),
  );
  await expect(submitReview("REQUEST_CHANGES")).rejects.toMatchObject(
    buildExpectedError("Can not request changes on your own"),
  );
  await submitReview("COMMENT");
  expect(ownPull.reviews).toMatchObject([{ state: "COMMENTED" }]);
});

test("a pending review is private, sends no webhook and blocks new reviews until it is deleted", async () => {
  const { github, pull, octokit, postReview, createClient, queryPull, takeEvents } =
    await createGitHubFixture();
  await pull.submitReview("maintainer", { event: "COMMENT", comments: [buildDraftComment()] });
  const parentCommentId = (
    await queryPull("reviews(first: 1) { nodes { comments(first: 1) { nodes { fullDatabaseId } } } }")
  ).reviews.nodes[0].comments.nodes[0].fullDatabaseId;
  takeEvents();
  const { data: pendingReview } = await postReview({ comments: [buildDraftComment({ line: 30 })] });
  const countFields = "reviews { totalCount } reviewThreads { totalCount }";

  expect(takeEvents()).toEqual([]);
  expect(await queryPull(countFields)).toEqual({
    reviews: { totalCount: 2 },
    reviewThreads: { totalCount: 2 },
  });
  expect(await queryPull(countFields, { client: createClient(github.issueToken("author")) })).toEqual({
    reviews: { totalCount: 1 },
    reviewThreads: { totalCount: 1 },
  });
  await expect(postReview({ event: "APPROVE" })).rejects.toMatchObject(
    buildExpectedError("one pending review"),
  );
  await expect(
    octokit.request(`POST ${PULL_PATH}/comments/${parentCommentId}/replies`, { body: "Yes" }),
  ).rejects.toMatchObject({
    status: 422,
  });

  await octokit.request(`DELETE ${PULL_PATH}/reviews/${pendingReview.id}`);
  const { data: submittedReview } = await postReview({ event: "APPROVE" });
  await expect(octokit.request(`DELETE ${PULL_PATH}/reviews/${submittedReview.id}`)).rejects.toMatchObject(
    buildExpectedError("non-pending"),
  );
  expect((await queryPull(countFields)).reviewThreads.totalCount).toBe(1);
});

test("a change request persists after a comment, and ends on dismissal", async () => {
  const { repo, pull, octokit, postReview, queryPull } = await createGitHubFixture();
  const dismissReview = (id: number) =>
    octokit.request(`PUT ${PULL_PATH}/reviews/${id}/dismissals`, { message: "Fixed" });
  const { data: blockingReview } = await postReview({ event: "REQUEST_CHANGES" });
  const { data: commentReview } = await postReview({ event: "COMMENT" });

  expect(await queryPull("reviewDecision")).toEqual({ reviewDecision: "CHANGES_REQUESTED" });
  await expect(dismissReview(commentReview.id)).rejects.toMatchObject(
    buildExpectedError("Can not dismiss a commented"),
  );
  await dismissReview(blockingReview.id);
  expect(await queryPull("reviewDecision")).toEqual({ reviewDecision: null });
  expect(getFirstItem(pull.reviews).state).toBe("DISMISSED");

  repo.restrictDismissals();
  await expect(dismissReview((await postReview({ event: "APPROVE" })).data.id)).rejects.toMatchObject({
    status: 403,
  });
});

test("the App's approval counts only with contents: write, and a push can invalidate it", async () => {
  const { repo, pull, postReview, queryPull } = await createGitHubFixture();
  repo.requireApprovals(1, { shouldDismissStale: true });
  repo.grantAppPermissions({ contents: "read" });
  await postReview({ event: "APPROVE" });

  expect(await queryPull("reviewDecision")).toEqual({ reviewDecision: "REVIEW_REQUIRED" });
  repo.grantAppPermissions({ contents: "write" });
  expect(await queryPull("reviewDecision")).toEqual({ reviewDecision: "APPROVED" });
  await pull.push({ "new.ts": "new\n" });
  expect(await queryPull("reviewDecision")).toEqual({ reviewDecision: "REVIEW_REQUIRED" });
});
