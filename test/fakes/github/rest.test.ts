import { expect, test } from "vitest";
import { createGitHubFixture, getFirstItem, PULL_PATH, REPOSITORY_PARAMS } from "./fixture.ts";

const CREATE_COMMENT_ROUTE: string = "POST /repos/acme/shop/issues/1/comments";
const CHECK_RUNS_PATH: string = "/repos/acme/shop/check-runs";

test("pull requests are filtered, sorted and paginated", async () => {
  const { github, repo, pull, octokit } = await createGitHubFixture();
  await repo.openPull({ files: { "two.ts": "2\n" } });
  await (await repo.openPull({ files: { "three.ts": "3\n" } })).close();
  github.advanceClock(1000);
  await pull.addComment("author", "Ping");
  const listPulls = (query: object) =>
    octokit.request("GET /repos/{owner}/{repo}/pulls", { ...REPOSITORY_PARAMS, ...query });
  const listPullNumbers = async (query: object) => (await listPulls(query)).data.map(({ number }) => number);

  expect(await listPullNumbers({})).toEqual([2, 1]);
  expect(await listPullNumbers({ state: "all", sort: "updated", direction: "desc" })).toEqual([1, 3, 2]);
  expect(await listPullNumbers({ state: "all", per_page: 2, page: 2 })).toEqual([1]);
  expect((await listPulls({ per_page: 1 })).headers.link).toContain('pulls?per_page=1&page=2>; rel="next"');
});

test("the pull request list's ETag changes when a label is added, but not when a thread is resolved", async () => {
  const { github, pull, octokit } = await createGitHubFixture();
  await pull.submitReview("maintainer", {
    event: "COMMENT",
    comments: [{ path: "cart.ts", line: 10, body: "Why?" }],
  });
  const listPulls = (headers = {}) =>
    octokit.request("GET /repos/{owner}/{repo}/pulls", { ...REPOSITORY_PARAMS, headers });
  const conditionalHeaders = { "if-none-match": (await listPulls()).headers.etag };
  github.advanceClock(5000);

  await pull.resolveThread("author", getFirstItem(pull.threads));
  await expect(listPulls(conditionalHeaders)).rejects.toMatchObject({ status: 304 });
  await pull.addLabel("triager", "urgent");
  expect(getFirstItem((await listPulls(conditionalHeaders)).data).updated_at).toMatch(/:\d\dZ$/);
});

test("an old repository name redirects reads and writes", async () => {
  const { github, repo, pull, octokit } = await createGitHubFixture();
  repo.rename("store");

  const { data: responseBody } = await octokit.request("GET /repos/{owner}/{repo}/pulls", REPOSITORY_PARAMS);
  await octokit.request(CREATE_COMMENT_ROUTE, { body: "Still here" });

  expect(getFirstItem(responseBody).base.repo).toMatchObject({ id: repo.id, full_name: "acme/store" });
  expect(pull.comments).toMatchObject([{ body: "Still here" }]);
  expect(github.requests.slice(-4).map(({ status }) => status)).toEqual([301, 200, 307, 201]);
});

test("a comment is edited in place, and is not found after deletion", async () => {
  const { pull, octokit } = await createGitHubFixture();
  const { data: responseBody } = await octokit.request(CREATE_COMMENT_ROUTE, { body: "Reviewing" });
  const editComment = (body: string) =>
    octokit.request(`PATCH /repos/acme/shop/issues/comments/${responseBody.id}`, { body });

  await editComment("Reviewed");
  await expect(editComment("x".repeat(65_537))).rejects.toMatchObject({
    response: { data: { errors: [{ field: "body" }] } },
  });
  expect(pull.comments).toEqual([
    { id: responseBody.id, author: "tribunal[bot]", body: "Reviewed", reactions: [] },
  ]);
  await pull.deleteComment("maintainer", responseBody);
  await expect(editComment("Again")).rejects.toMatchObject({ status: 404 });
});

test("labels and review requests persist until they are removed", async () => {
  const { pull, octokit, postReview } = await createGitHubFixture();
  await pull.addLabel("author", "needs review");
  await pull.requestReview("author", { team: "reviewers" });
  await pull.requestReview("author", { user: "maintainer" });
  await expect(pull.requestReview("author", { user: "tribunal[bot]" })).rejects.toThrow("collaborators");
  await postReview({ event: "APPROVE" });
  const removeLabel = () =>
    octokit.request("DELETE /repos/acme/shop/issues/1/labels/{name}", { name: "needs review" });

  expect(pull.requestedReviewers).toEqual(["reviewers", "maintainer"]);
  await octokit.request(`DELETE ${PULL_PATH}/requested_reviewers`, {
    reviewers: [],
    team_reviewers: ["reviewers"],
  });
  await removeLabel();
  expect([pull.requestedReviewers, pull.labels]).toEqual([["maintainer"], []]);
  await expect(removeLabel()).rejects.toMatchObject({ status: 404 });
});

test("a check run belongs to one commit, and cannot leave the completed status", async () => {
  const { github, repo, pull, octokit } = await createGitHubFixture();
  const reviewedHead = pull.head;
  const createCheckRun = (head_sha: string) =>
    octokit.request(`POST ${CHECK_RUNS_PATH}`, { name: "Tribunal", head_sha, status: "in_progress" });
  const { data: responseBody } = await createCheckRun(reviewedHead);
  const updateCheckRun = (checkRunChange: object) =>
    octokit.request(`PATCH ${CHECK_RUNS_PATH}/${responseBody.id}`, { ...checkRunChange });

  await expect(updateCheckRun({ status: "completed" })).rejects.toMatchObject({ status: 422 });
  expect(github.violations.splice(0)).toEqual([expect.stringContaining("conclusion")]);
  await expect(updateCheckRun({ conclusion: "stale" })).rejects.toMatchObject({ status: 422 });
  await updateCheckRun({ conclusion: "success", output: { title: "Passed", summary: "All read" } });
  await expect(updateCheckRun({ status: "in_progress" })).rejects.toMatchObject({ status: 422 });
  await expect(createCheckRun("0".repeat(40))).rejects.toMatchObject({ status: 422 });
  await pull.push({ "new.ts": "new\n" });

  expect(pull.checkRuns).toEqual([]);
  expect(repo.listCheckRuns(reviewedHead)).toEqual([
    { name: "Tribunal", status: "completed", conclusion: "success", title: "Passed", summary: "All read" },
  ]);
});

test("a request that violates GitHub's schema or that the fake does not implement is a violation", async () => {
  const { github, octokit, postReview } = await createGitHubFixture();
  const fileComment = { path: "cart.ts", body: "Hm", subject_type: "file" };

  await expect(postReview({ event: "COMMENT", comments: [fileComment] })).rejects.toMatchObject({
    status: 422,
  });
  await expect(octokit.request("GET /repos/acme/shop/pulls?state=merged")).rejects.toMatchObject({
    status: 422,
  });
  await expect(octokit.request("GET /repos/acme/shop/releases")).rejects.toMatchObject({ status: 501 });
  expect(github.violations.splice(0)).toEqual([
    expect.stringContaining("subject_type"),
    expect.stringContaining("/state"),
    expect.stringContaining("releases"),
  ]);
});

test("an injected fault can occur before or after the write, or close the connection", async () => {
  const { github, pull, octokit } = await createGitHubFixture();
  const requestPattern = { method: "POST", path: /comments$/ };
  github.failNext(requestPattern, { status: 500, failureCount: 2 });
  github.failNext(requestPattern, { status: 502, shouldApplyRequest: true });
  github.failNext(requestPattern, { status: 0, shouldApplyRequest: true });

  for (const body of ["1", "2", "3", "4"])
    await expect(octokit.request(CREATE_COMMENT_ROUTE, { body })).rejects.toThrow();
  await octokit.request(CREATE_COMMENT_ROUTE, { body: "5" });

  expect(pull.comments.map(({ body }) => body)).toEqual(["3", "4", "5"]);
  expect(github.requests.filter(({ isWrite }) => isWrite).map(({ status }) => status)).toEqual([
    500, 500, 502, 0, 201,
  ]);
});

test("an onRequest hook runs before the request is served", async () => {
  const { github, pull, postReview } = await createGitHubFixture();
  const originalHead = pull.head;
  github.onRequest(({ isWrite }) => isWrite && pull.push({ "late.ts": "late\n" }));

  const { data: responseBody } = await postReview({ event: "APPROVE" });

  expect(responseBody.commit_id).toBe(pull.head);
  expect(responseBody.commit_id).not.toBe(originalHead);
});
