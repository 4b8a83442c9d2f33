import { expect, test } from "vitest";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  captureReviewedLines,
  FIXED_LINES,
  startCartFixture,
} from "./cart-fixture.ts";

test("a base change or a force-push to the base dismisses the approval, and the code that it adds is reviewed", async () => {
  const app = await startCartFixture();
  const parentPull = await app.openPull(
    { "src/users.ts": `${BUGGY_LINES.query}\n` },
    { branch: "parent", draft: true },
  );
  const openStackedPull = (lineNumber: number) =>
    app.openPull(buildCartFiles({ [lineNumber]: FIXED_LINES.price }), { base: "parent" });
  const [retargetedPull, stackedPull] = [await openStackedPull(10), await openStackedPull(20)];
  const baseChangeCases = [
    [retargetedPull, () => retargetedPull.changeBase("main")],
    [stackedPull, () => parentPull.forcePush({ "README.md": "# The shop\n" })],
  ];

  for (const [pull, changeBase] of baseChangeCases) {
    expect(getBotOutput(pull).states).toEqual(["APPROVED"]);
    expect(await captureReviewedLines(app, changeBase)).toEqual([`+${BUGGY_LINES.query}`]);
    expect(getBotOutput(pull).states).toEqual(["DISMISSED", "CHANGES_REQUESTED"]);
    expect(getBotOutput(pull).check?.conclusion).toBe("failure");
  }
});
