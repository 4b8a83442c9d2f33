import { expect, test } from "vitest";
import { estimateReviewCost } from "#/lib/engine/panel/estimate-cost.ts";
import { planParts } from "#/lib/engine/panel/plan-parts.ts";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";

test("a custom reviewer is planned and estimated only for the parts that match its paths", async () => {
  const { brief, policy } = await loadBrief({
    headFiles: { "db/1.sql": "drop table a;\n" },
    policy: { custom_reviewers: [{ name: "migrations", paths: ["*.sql"], instructions: "Take no lock." }] },
  });
  const listCustomRoles = (overrides) =>
    planParts({ ...brief, ...overrides }, policy).map(({ part, reviewers }) => [
      part,
      reviewers.flatMap(({ fields, customInstructions }) => (customInstructions ? fields : [])),
    ]);
  const partFiles = ["a.ts", "db/1.sql"].map((path) => [{ path, characterCount: 1 }]);
  const finishedPart = { reviewedFields: ["custom:migrations"], pendingBatches: [] };

  expect(listCustomRoles({ parts: ["a", "b"], partFiles })).toEqual([
    [2, ["custom:migrations"]],
    [1, []],
  ]);
  expect(listCustomRoles({ pushedLineCount: 1 })).toEqual([[1, ["custom:migrations"]]]);
  expect(listCustomRoles({ progress: { parts: { 1: finishedPart } } })).toEqual([[1, []]]);
  expect(estimateReviewCost(brief, policy).typical).toBeGreaterThan(
    estimateReviewCost({ ...brief, customReviewers: [] }, policy).typical,
  );
});
