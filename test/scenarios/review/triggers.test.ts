import { expect, test } from "vitest";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { CLEAN_FILES, listReviewAndCheckStates } from "./changes.ts";
import { startSmallPanelApp } from "./small-panel.ts";

test("with `trigger: on-request`, a label, a review request and a re-run each start one iteration", async () => {
  const app = await startSmallPanelApp({
    policy: { trigger: "on-request", request_users: ["review-account"] },
  });
  app.repo.setRole("review-account", "read");
  const pull = await app.openPull(CLEAN_FILES);
  await pull.addLabel("triager", "tribunal:review");
  await app.runAndWaitUntilIdle(pull.addLabel("colleague", "bug"));
  expect(listReviewAndCheckStates(pull)).toEqual(["action_required"]);
  expect(getBotOutput(pull).check.summary).toContain("Reviews here start on request");
  expect(app.model.calls).toEqual([]);

  await pull.removeLabel("colleague", "tribunal:review");
  const triggerActions = [
    () => pull.addLabel("colleague", "tribunal:review"),
    () => pull.requestReview("author", { user: "review-account" }),
    () => pull.rerunCheck("colleague", { targetsSuite: true }),
  ];
  for (const [index, requestReview] of triggerActions.entries()) {
    await app.runAndWaitUntilIdle(requestReview());
    expect((await app.loadPullHistory(pull)).iterations).toHaveLength(index + 1);
    expect(listReviewAndCheckStates(pull)).toEqual(["APPROVED", "success"]);
    expect([pull.labels, pull.requestedReviewers]).toEqual([["bug"], []]);
  }
});

test("only a trusted author's change is reviewed automatically, and only its commits are prefetched into a mirror", async () => {
  const app = await startSmallPanelApp({ policy: { skip_authors: ["renovate"] } });
  async function openPull(options) {
    const requestCount = app.github.requests.length;
    const pull = await app.openPull(CLEAN_FILES, options);
    const isFetched = app.github.requests.slice(requestCount).some(({ kind }) => kind === "git");
    return { states: listReviewAndCheckStates(pull), isFetched };
  }
  // No mirror exists yet.
  expect(await openPull({ author: "renovate[bot]" })).toEqual({ states: ["skipped"], isFetched: false });

  const forkPull = await app.openPull(CLEAN_FILES, { author: "outsider", fork: true });
  expect(app.model.calls).toEqual([]);
  await forkPull.deleteFork();
  await app.runAndWaitUntilIdle(forkPull.addLabel("maintainer", "tribunal:review"));
  expect(listReviewAndCheckStates(forkPull)).toEqual(["COMMENTED", "success"]);
  expect(getBotOutput(forkPull).reviews[0].body).toContain("the author has no write access");

  const callCount = app.model.calls.length;
  expect(await openPull({ draft: true })).toEqual({ states: ["no check"], isFetched: false });
  expect(await openPull({ author: "outsider", fork: true })).toEqual({
    states: ["action_required"],
    isFetched: false,
  });
  expect(await openPull({ author: "renovate[bot]" })).toEqual({ states: ["skipped"], isFetched: true });
  expect(app.model.calls).toHaveLength(callCount);

  expect((await openPull({ author: "dependabot[bot]" })).states).toEqual(["APPROVED", "success"]);
  expect(app.github.requests.filter(({ kind, isWrite }) => kind === "git" && isWrite)).toEqual([]);
});
