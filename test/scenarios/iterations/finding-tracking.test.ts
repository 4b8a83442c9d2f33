import { expect, test } from "vitest";
import { buildNumberedLines } from "#/test/domain/diff/changes.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  buildCartSource,
  CART_PATH,
  captureReviewedLines,
  FIXED_LINES,
  getFirstThread,
  LEAK_DEFECT,
  listFindingStatuses,
  listFirstThreadReplies,
  ROUNDING_DEFECT,
  runWithWebhooksHeld,
  startCartFixture,
} from "./cart-fixture.ts";

test("a finding retains its number and thread through renames, history rewrites, a fix and a regression", async () => {
  const app = await startCartFixture();
  const buildRenamedFiles = (header: string, priceLine: string, timerLine: string) => ({
    [CART_PATH]: null,
    "src/basket.ts": header + buildCartSource({ 20: priceLine }),
    "src/vat.ts": buildNumberedLines(40, { 20: timerLine }),
  });
  const pull = await app.openPull({
    ...buildCartFiles({ 20: BUGGY_LINES.price }),
    "src/tax.ts": buildNumberedLines(40, { 20: BUGGY_LINES.timer }),
  });
  const listFindingLocations = async () =>
    (await app.loadPullHistory(pull)).findings
      .filter(({ status }) => status !== "merged")
      .map(({ number, status, location }) => `F-${number} ${status} ${location.path}:${location.start}`);
  const listResolvedFlags = () => pull.threads.map(({ resolved }) => resolved);

  // The base has the cart file, and the change itself added the tax file.
  await app.runAndWaitUntilIdle(
    pull.push({ "src/tax.ts": null, ...buildRenamedFiles("// One\n", BUGGY_LINES.price, BUGGY_LINES.timer) }),
  );
  expect(await listFindingLocations()).toEqual(["F-1 open src/basket.ts:21", "F-2 open src/vat.ts:20"]);

  await runWithWebhooksHeld(
    app,
    () => app.repo.commitFiles("main", { "README.md": "# The shop\n" }),
    () => pull.rebase(),
    () => app.repo.commitFiles("main", { "NEWS.md": "Open on Sundays\n" }),
    () => pull.mergeBaseBranch(),
  );
  const header = "// One\n// Two\n";
  await app.runAndWaitUntilIdle(
    pull.forcePush(buildRenamedFiles(header, BUGGY_LINES.price, `${BUGGY_LINES.timer} // Second attempt`)),
  );
  expect(await listFindingLocations()).toEqual(["F-1 open src/basket.ts:22", "F-2 open src/vat.ts:20"]);
  expect(listResolvedFlags()).toEqual([false, false]);
  expect(getBotOutput(pull).summaries).toEqual([expect.stringContaining(pull.head.slice(0, 7))]);
  expect(getBotOutput(pull).commentBodies).toEqual([]);

  await app.runAndWaitUntilIdle(pull.push(buildRenamedFiles(header, FIXED_LINES.price, FIXED_LINES.timer)));
  expect(listResolvedFlags()).toEqual([true, true]);

  // A resolution from before the regression triggers no recheck.
  await pull.unresolveThread("author", getFirstThread(pull));
  await app.runAndWaitUntilIdle(pull.resolveThread("author", getFirstThread(pull)));
  await app.runAndWaitUntilIdle(pull.push(buildRenamedFiles(header, BUGGY_LINES.price, FIXED_LINES.timer)));
  expect(listResolvedFlags()).toEqual([false, true]);
  expect(listFirstThreadReplies(pull)).toEqual([
    expect.stringContaining("Fixed."),
    expect.stringContaining("is back"),
  ]);
  expect(getBotOutput(pull).states.slice(-2)).toEqual(["DISMISSED", "COMMENTED"]);

  await app.runAndWaitUntilIdle(pull.resolveThread("author", getFirstThread(pull)));
  expect(listFirstThreadReplies(pull).slice(2)).toEqual([expect.stringContaining("Still open.")]);
});

test("a later iteration reads only new, reindented and reverted hunks, and raises no finding in unchanged code", async () => {
  const app = await startCartFixture({ defects: [] });
  const guardLine = "assertSignedIn();";
  const buildTaxFiles = (lines) => ({
    "src/tax.ts": buildNumberedLines(40, { 25: BUGGY_LINES.price, ...lines }),
  });
  const pull = await app.openPull({
    ...buildCartFiles({ 3: guardLine, 12: "keepThisLine();", 20: FIXED_LINES.price }),
    ...buildTaxFiles({}),
  });
  await app.repo.commitFiles("main", { "NEWS.md": "Open on Sundays\n" });
  app.panel.defects = [ROUNDING_DEFECT, LEAK_DEFECT];
  const callCount = app.model.calls.length;

  const cartLines = { 12: "keepThisLine();", 20: `  ${FIXED_LINES.price}`, 35: FIXED_LINES.timer };
  await app.runAndWaitUntilIdle(
    pull.forcePush({
      ...buildCartFiles({ 3: guardLine, ...cartLines }),
      ...buildTaxFiles({ 35: BUGGY_LINES.timer }),
    }),
  );

  const linesByPath = Object.groupBy(app.listModelRequests(callCount)[0].lines, ({ path }) => path);
  expect(Object.keys(linesByPath)).toEqual([CART_PATH, "src/tax.ts"]);
  expect(
    linesByPath[CART_PATH].flatMap(({ isChanged, side, text }) => (isChanged ? `${side} ${text}` : [])),
  ).toEqual([
    "base export const line20 = true;",
    `head   ${FIXED_LINES.price}`,
    "base export const line35 = true;",
    `head ${FIXED_LINES.timer}`,
  ]);
  // For a long new file, only the lines near the edit are sent. They include the unchanged defect on line 25.
  expect(linesByPath["src/tax.ts"].map(({ number }) => number)).toEqual(
    Array.from({ length: 26 }, (_, index) => 15 + index),
  );
  expect(pull.threads).toMatchObject([{ path: "src/tax.ts", line: 35 }]);
  expect((await listFindingStatuses(app, pull)).toSorted()).toEqual(["dropped", "open"]);

  expect(await captureReviewedLines(app, () => pull.push(buildCartFiles(cartLines)))).toEqual([
    `-${guardLine}`,
    "+export const line3 = true;",
  ]);
});

test("a dismissed finding is not raised again if reworded, and the approval carries over a conflict-free rebase or merge", async () => {
  const app = await startCartFixture();
  const pull = await app.openPull(buildCartFiles({ 20: BUGGY_LINES.price }));
  const rewordedDefect = {
    ...ROUNDING_DEFECT,
    snippet: "Math.trunc(",
    title: "A cent is lost",
    judge: { duplicateOf: ROUNDING_DEFECT.title },
  };
  app.panel.defects = [ROUNDING_DEFECT, rewordedDefect];

  await runWithWebhooksHeld(
    app,
    () => pull.addComment("author", "@tribunal dismiss F-1 the law says to round down"),
    () => pull.push(buildCartFiles({ 20: `${BUGGY_LINES.price} // By law`, 35: "Math.trunc(price);" })),
  );
  expect(await listFindingStatuses(app, pull)).toEqual(["dismissed", "merged", "merged"]);
  expect(pull.threads).toMatchObject([{ resolved: true }]);
  expect(getBotOutput(pull).reviews.at(-1)).toMatchObject({ state: "APPROVED", commit: pull.head });

  const callCount = app.model.calls.length;
  for (const [index, updateBranch] of [pull.rebase, pull.mergeBaseBranch].entries()) {
    await app.repo.commitFiles("main", {
      [CART_PATH]: `${"// Licence\n".repeat(index + 1)}${buildCartSource()}`,
    });
    await app.runAndWaitUntilIdle(updateBranch());

    const approvals = getBotOutput(pull).reviews.filter(({ state }) => state === "APPROVED");
    expect(approvals).toMatchObject([{ commit: pull.head }]);
    expect(getBotOutput(pull).check?.conclusion).toBe("success");
  }
  expect(app.model.calls).toHaveLength(callCount);
});
