import { expect, test } from "vitest";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import { CLEAN_FILES, listReviewAndCheckStates, UNSAFE_FILES } from "./changes.ts";
import { startSmallPanelApp } from "./small-panel.ts";

const LENIENT_POLICY = "severity_rules:\n  - category: security_vulnerability\n    cap: P2\n";

test("each policy layer overrides the previous one, and an iteration stores its effective policy", async () => {
  const app = await startTestApp({
    policy: { block_at_p1: 9, max_inline_comments: 9, settle_from_iteration: 9, request_label: "instance" },
    files: { ".tribunal.yml": "block_at_p1: 2\nskip_reviewers: [performance, spec]\n" },
  });
  await app.setPolicy({ block_at_p1: 7, max_inline_comments: 7, settle_from_iteration: 7 }, "account");
  await app.setPolicy({ inline_p2: true });
  await app.setPolicy({ block_at_p1: 4, max_inline_comments: 4 });

  const pull = await app.openPull(CLEAN_FILES);
  await app.setPolicy({ max_inline_comments: 1 });

  expect((await app.loadPullHistory(pull)).iterations[0].policy).toMatchObject({
    inline_p2: false,
    request_label: "instance",
    settle_from_iteration: 7,
    max_inline_comments: 4,
    block_at_p1: 2,
  });
  expect(
    app
      .listModelRequests()
      .map(({ role }) => role)
      .sort(),
  ).toEqual(["contracts", "robustness", "standards"]);
  expect(listReviewAndCheckStates(pull)).toEqual(["APPROVED", "success"]);
});

test(".tribunal.yml is read only from the default branch, and its errors are reported", async () => {
  const app = await startSmallPanelApp();

  await app.repo.commitFiles("lenient", { ".tribunal.yml": LENIENT_POLICY });
  const policyEditingPull = await app.openPull(
    { ...UNSAFE_FILES, ".tribunal.yml": `${LENIENT_POLICY}ignore_paths: ["**"]\n` },
    { base: "lenient" },
  );
  expect(listReviewAndCheckStates(policyEditingPull)).toEqual(["CHANGES_REQUESTED", "failure"]);

  const misspeltPolicyFiles = { ".tribunal.yml": "inline_p2: true\nskip_reviewer: [spec]\n" };
  await app.repo.commitFiles("main", { ".tribunal.yml": LENIENT_POLICY });
  const misspellingPull = await app.openPull({ ...UNSAFE_FILES, ...misspeltPolicyFiles });
  expect(listReviewAndCheckStates(misspellingPull)).toEqual(["APPROVED", "success"]);
  expect(getBotOutput(misspellingPull).summary).toMatch(/leaves the policy invalid.*line 2.*skip_reviewers/);

  await app.repo.commitFiles("main", misspeltPolicyFiles);
  const fallbackPolicyPull = await app.openPull(UNSAFE_FILES);
  expect(listReviewAndCheckStates(fallbackPolicyPull)).toEqual(["APPROVED", "success"]);
  expect(getBotOutput(fallbackPolicyPull).summary).toMatch(/line 2.*skip_reviewers/);

  await app.repo.commitFiles("main", { ".tribunal.yml": "trusted_authors: [outsider]\n" });
  expect(
    listReviewAndCheckStates(await app.openPull(CLEAN_FILES, { author: "outsider", fork: true })),
  ).toEqual(["action_required"]);
});
