import { expect, test } from "vitest";
import { describeCombinedReview, summarizeRoles } from "#/components/pull/timeline/roles.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";
import { createUsageProfile } from "#/test/support/usage-profile.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  buildCartSource,
  CART_PATH,
  FIXED_LINES,
  INJECTION_DEFECT,
  LEAK_DEFECT,
  startCartFixture,
} from "./cart-fixture.ts";

const listRoles = (requests) => requests.map(({ role }) => role);

test("one reviewer reads a small push for all subjects, and each finding is attributed to the reviewer of its subject", async () => {
  const app = await startCartFixture({
    defects: [
      { ...INJECTION_DEFECT, reviewer: "contracts" },
      { ...LEAK_DEFECT, reviewer: "performance" },
    ],
    policy: { skip_reviewers: ["spec"], severity_rules: [{ reviewer: ["performance"], set: "P2" }] },
  });
  const pull = await app.openPull(buildCartFiles({ 5: FIXED_LINES.price }));
  const firstCallCount = app.model.calls.length;
  app.panel.usage = createUsageProfile("heavy", { path: CART_PATH, text: buildCartSource() });
  await app.runAndWaitUntilIdle(
    pull.push(buildCartFiles({ 5: FIXED_LINES.price, 20: BUGGY_LINES.query, 30: BUGGY_LINES.timer })),
  );

  expect(listRoles(app.listModelRequests(firstCallCount))).toEqual(
    ["combined", "critic", "judge"].flatMap((role) => Array(3).fill(role)),
  );
  const { findings } = await app.loadPullHistory(pull);
  expect(findings.map(({ original, severity }) => [original.sources[0].raisedBy, severity])).toEqual([
    ["contracts", "P0"],
    ["performance", "P2"],
  ]);
  expect(getBotOutput(pull).check.conclusion).toBe("failure");

  const { client } = await createUserApi(app, "maintainer");
  const { iterations } = await client.pulls.get({ pullId: (await app.getPullRow(pull)).id });
  expect(iterations.map(describeCombinedReview)).toEqual([
    null,
    expect.stringContaining("one reviewer covers Performance, Correctness, Standards, Security and API,"),
  ]);
  expect(listRoles(summarizeRoles({ ...iterations[1], status: "running" }))).toEqual([
    "combined",
    "critic",
    "judge",
  ]);

  app.panel.usage = null;
  const secondCallCount = app.model.calls.length;
  await app.runAndWaitUntilIdle(pull.addComment("author", "@tribunal full review"));
  expect(listRoles(app.listModelRequests(secondCallCount))).toEqual(
    expect.arrayContaining(["standards", "contracts"]),
  );
  expect(app.listModelRequests(secondCallCount)[0].diff).toContain(`+5|${FIXED_LINES.price}`);
});
