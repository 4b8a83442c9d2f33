import { expect, test } from "vitest";
import { EDGE_CASE_CHANGE } from "#/test/scenarios/edge-case-change.ts";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";
import { listReviewAndCheckStates } from "./changes.ts";
import { startSmallPanelApp } from "./small-panel.ts";

test("files with unusual names, line endings and encodings are reviewed with their callers, and each finding has the correct line", async () => {
  const app = await startTestApp({
    files: EDGE_CASE_CHANGE.baseFiles,
    defects: EDGE_CASE_CHANGE.definitionPaths.map((_, index) => ({
      snippet: `total${index}(net, tax)`,
      title: `Callers of total${index} pass no tax`,
      category: "logic_error",
    })),
  });
  const pull = await app.openPull(EDGE_CASE_CHANGE.headFiles);

  expect(listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(pull.threads.map(({ path, line }) => [path, line]).sort()).toEqual(
    EDGE_CASE_CHANGE.definitionPaths.map((path) => [path, 2]).sort(),
  );
  const [{ diff }] = app.listModelRequests();
  for (const index of EDGE_CASE_CHANGE.callerPaths.keys())
    expect(diff).toContain(`\n3|  return total${index}(1);`);
});

test("an oversized change causes no model call or retry, and is reviewed once the large file is ignored", async () => {
  const app = await startSmallPanelApp();
  const pull = await app.openPull({ "a.ts": "run();\n", "dump.sql": `${"x".repeat(999)}\n`.repeat(16_001) });

  expect(listReviewAndCheckStates(pull)).toEqual(["action_required"]);
  expect(getBotOutput(pull).summary).toMatch(
    /Review incomplete[\s\S]*too large to review.*"dump\.sql".*ignore_paths/,
  );
  expect((await app.loadPullHistory(pull)).iterations).toMatchObject([{ errorCount: 1 }]);
  expect(app.model.calls).toEqual([]);

  await app.setPolicy({ ignore_paths: ["dump.sql"] });
  await app.runAndWaitUntilIdle(pull.addComment("maintainer", "@tribunal review"));
  expect(listReviewAndCheckStates(pull)).toEqual(["APPROVED", "success"]);
});
