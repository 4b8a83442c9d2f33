import { expect, test } from "vitest";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import {
  buildCartFiles,
  getFirstThread,
  INJECTION_DEFECT,
  listFindingStatuses,
  listIterationStatuses,
  ROUNDING_DEFECT,
  startCartFixture,
} from "./cart-fixture.ts";

test("twenty comments on nine findings start one iteration, which posts nine replies in one review", async () => {
  const lineNumbers = [2, 6, 10, 14, 18, 22, 26, 30, 34];
  const stepDefects = lineNumbers.map((lineNumber) => ({
    ...ROUNDING_DEFECT,
    snippet: `step${lineNumber}(`,
    title: `Step ${lineNumber} is wrong`,
    category: lineNumber === 2 ? INJECTION_DEFECT.category : ROUNDING_DEFECT.category,
    getRecheckOverrides: () => (lineNumber <= 6 ? { stance: "disputes", status: "withdrawn" } : undefined),
  }));
  const app = await startCartFixture({ defects: stepDefects });
  const pull = await app.openPull(
    buildCartFiles(Object.fromEntries(lineNumbers.map((lineNumber) => [lineNumber, `step${lineNumber}();`]))),
  );
  const threads = [...pull.threads, ...pull.threads, ...pull.threads].slice(0, 20);
  const listBotReviews = () => pull.reviews.filter(({ author }) => author === "tribunal[bot]");
  const callCount = app.model.calls.length;

  await app.runAndWaitUntilIdle(
    pull.replyToThread("echo[bot]", getFirstThread(pull), "@tribunal What do you mean?"),
  );
  const replies = threads.map((thread) => ({ thread, body: "Why?" }));
  await app.runAndWaitUntilIdle(pull.submitReview("author", { event: "COMMENT", replies }));

  expect(await listIterationStatuses(app, pull)).toHaveLength(2);
  expect(pull.threads.map(({ comments }) => comments.at(-1)?.author)).toEqual(Array(9).fill("tribunal[bot]"));
  expect(new Set(app.listModelRequests(callCount).map(({ role }) => role))).toEqual(new Set(["recheck"]));
  // The model withdraws F-1 and F-2, but F-1 is a P0.
  expect(await listFindingStatuses(app, pull)).toEqual(["open", "withdrawn", ...Array(7).fill("open")]);
  expect(pull.threads.filter(({ resolved }) => resolved)).toEqual([
    getBotOutput(pull).getThreadByTitle("Step 6"),
  ]);
  expect((await app.getPullRow(pull)).attentionReasons).toEqual([
    expect.stringContaining("F-1 needs a ruling"),
  ]);
  expect(listBotReviews()).toHaveLength(2);
  expect(getBotOutput(pull).commentBodies).toEqual([]);
});
