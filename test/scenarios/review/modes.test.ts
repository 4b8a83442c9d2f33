import { expect, test } from "vitest";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { listReviewAndCheckStates, UNSAFE_FILES } from "./changes.ts";
import { startSmallPanelApp } from "./small-panel.ts";

test("the default mode posts only comments, and `observe` mode writes nothing to GitHub", async () => {
  const app = await startSmallPanelApp({ policy: { mode: undefined } });

  const unsafePull = await app.openPull(UNSAFE_FILES);
  expect(listReviewAndCheckStates(unsafePull)).toEqual(["COMMENTED", "failure"]);
  expect(getBotOutput(unsafePull).reviews[0].body).toMatch(/changes requested[\s\S]*only advises/);

  await app.setPolicy({ mode: "observe" });
  const requestCount = app.github.requests.length;
  const observedPull = await app.openPull(UNSAFE_FILES, { title: "Observed" });
  expect(app.github.requests.slice(requestCount).filter(({ isWrite }) => isWrite)).toEqual([]);
  expect(await app.getPullRow(observedPull)).toMatchObject({
    verdict: "NEEDS_CHANGES",
    decision: "REQUEST_CHANGES",
  });
});
