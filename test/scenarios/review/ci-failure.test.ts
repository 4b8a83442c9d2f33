import { expect, test } from "vitest";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { CLEAN_FILES } from "./changes.ts";
import { startSmallPanelApp } from "./small-panel.ts";

test("a CI failure after the review is explained once from its masked log, and is removed when the job passes", async () => {
  const app = await startSmallPanelApp({
    interceptRequest: ({ role }) =>
      role === "ci" ? { text: "`total` gets one argument too few, @acme." } : undefined,
  });
  const pull = await app.openPull(CLEAN_FILES);
  const callCount = app.model.calls.length;
  const log = `${"noise\n".repeat(5_000)}2026-01-01T12:00:00.123Z token ${githubToken}\n##[error]TS2554\nPost job cleanup`;

  await app.runAndWaitUntilIdle(pull.reportCheck({ name: "types", conclusion: "failure", log }));
  await app.runAndWaitUntilIdle(pull.reportCheck({ name: "expired-log", conclusion: "failure" }));

  expect(getBotOutput(pull).summary).toContain(
    "- `types`: `total` gets one argument too few, @\u200Bacme.\n- `expired-log`\n",
  );
  const prompts = app.listModelRequests(callCount).map(({ assignment }) => assignment);
  expect(prompts).toEqual([expect.stringMatching(/\ntoken .*\n##\[error\]TS2554\n<\/data/)]);
  expect(prompts[0]).not.toContain(githubToken);
  expect(prompts[0].length).toBeLessThan(13_000);
  const { calls } = await app.loadStagesAndCalls(pull);
  expect(calls.find(({ role }) => role === "ci").cost).toBeGreaterThan(0);

  await app.setPolicy({ max_usd_per_pull: 0.01 });
  await app.runAndWaitUntilIdle(pull.reportCheck({ name: "over-limit", conclusion: "failure", log }));
  expect(getBotOutput(pull).summary).toContain("- `over-limit`\n");
  expect(app.model.calls).toHaveLength(callCount + 1);

  for (const name of ["types", "expired-log", "over-limit"])
    await app.runAndWaitUntilIdle(pull.reportCheck({ name, conclusion: "success" }));
  expect(getBotOutput(pull).summary).not.toContain("CI failed");
  expect(getBotOutput(pull).reviews).toHaveLength(1);
});
