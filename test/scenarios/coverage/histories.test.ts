import * as fc from "fast-check";
import { expect, test } from "vitest";
import { listReviewedLines } from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput, SMALL_PANEL_POLICY, startTestApp, type TestApp } from "#/test/scenarios/test-app.ts";
import { createHistory, createText, runGit, STEP_KINDS, stepArbitrary } from "./history-steps.ts";

const HISTORY_STEPS = await fc.sample(stepArbitrary, { seed: 292, numRuns: 14, unbiased: true });

/** Returns the lines that `git diff` reports as changed, each with its +/- prefix and its old or new path. */
function listChangedLines(app: TestApp, baseBranch: string, head: string) {
  const pathsBySign = {};
  return runGit(app, "diff", "--find-renames", "--unified=0", "--no-prefix", `${baseBranch}...${head}`)
    .split("\n")
    .flatMap((line) => {
      const header = /^(\+\+\+|---) (.*)/.exec(line);
      if (header) pathsBySign[line[0]] = header[2];
      return !header && /^[+-]/.test(line) ? { path: pathsBySign[line[0]], line } : [];
    });
}

test("the generated history includes every kind of step", () => {
  expect(new Set(HISTORY_STEPS.map(({ kind }) => kind))).toEqual(new Set(STEP_KINDS));
});

test("when the check passes, each changed line was in a model request or its file is listed as unread", async () => {
  const app = await startTestApp({
    files: {
      ".gitattributes": "gen/** linguist-generated\n",
      "vendor/modules.txt": "# example.com/a v1.0.0\n",
      "vendor/b.ts": createText(),
      "src/b.ts": createText(),
    },
    policy: SMALL_PANEL_POLICY,
  });
  await app.repo.commitFiles("release", { "release.txt": "1\n" });
  await app.setPolicy({ ignore_paths: ["docs/**"] });
  const addedPaths = ["src/main.ts", "vendor/a.ts", "docs/a.ts", "gen/a.ts", "src/yarn.lock"];
  const pull = await app.openPull(Object.fromEntries(addedPaths.map((path) => [path, createText()])));
  const { state, applyStep } = createHistory(app, pull);

  for (const [index, step] of HISTORY_STEPS.entries()) {
    await applyStep(step);

    const { conclusion, summary } = getBotOutput(pull).check;
    const reviewedLines = new Set(listReviewedLines(app));
    const missedPaths = listChangedLines(app, state.baseBranch, pull.head)
      .filter(({ path, line }) => !reviewedLines.has(line) && !summary.includes(`- \`${path}\`: `))
      .map(({ path }) => path);
    // The panel reports no finding, so every step must end in a passing check.
    expect({ conclusion, missedPaths: [...new Set(missedPaths)] }, `step ${index}, ${step.kind}`).toEqual({
      conclusion: "success",
      missedPaths: [],
    });
  }
});
