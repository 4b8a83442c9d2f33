import { expect, test } from "vitest";
import { syncPull } from "#/lib/workflows/sync/sync-pull.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  listFindingStatuses,
  listFirstThreadReplies,
  ROUNDING_DEFECT,
  startCartFixture,
} from "./cart-fixture.ts";

const OVERLOADED_REPLY = { error: { status: 529, type: "overloaded_error", retryAfter: 0 } };

test("an outage consumes no retries, and afterwards a review and a question are retried without repeating a turn", async () => {
  const READ_FILE_REPLY = {
    toolCalls: [{ name: "read_file", input: { path: "README.md" } }],
    unchecked: true,
  };
  const app = await startCartFixture({
    interceptRequest: ({ role, turn }) => (role && turn === 1 ? READ_FILE_REPLY : OVERLOADED_REPLY),
  });
  const pull = await app.openPull(buildCartFiles({ 6: FIXED_LINES.price }));
  expect(await app.getPullRow(pull)).toMatchObject({
    verdict: "INCOMPLETE",
    decision: "COMMENT",
    attentionReasons: [],
  });
  expect(getBotOutput(pull).summary).toContain("so will Tribunal by itself");
  const [callCount, requestCount] = [app.model.calls.length, app.github.requests.length];

  for (let elapsedMinutes = 0; elapsedMinutes < 30; elapsedMinutes += 10)
    await app.advanceClock("10 minutes");
  expect(app.model.calls.slice(callCount).map(({ request }) => request.max_tokens)).toEqual([1, 1, 1]);
  expect(app.github.requests.slice(requestCount)).toEqual([]);
  expect(getBotOutput(pull).check?.conclusion).toBe("action_required");

  app.panel.interceptRequest = () => undefined;
  await app.advanceClock("10 minutes");
  expect(app.listModelRequests(callCount).flatMap(({ role, turn }) => (role ? turn : []))).toEqual([2]);
  expect(getBotOutput(pull).states).toEqual(["APPROVED"]);

  app.panel.interceptRequest = () => OVERLOADED_REPLY;
  await app.runAndWaitUntilIdle(pull.addComment("colleague", "@tribunal where is the rate set?"));
  expect(getBotOutput(pull).check?.conclusion).toBe("success");
  Object.assign(app.panel, { interceptRequest: () => undefined, answerQuestion: () => "In the cart." });
  await app.advanceClock("1 minute");
  expect(getBotOutput(pull).commentBodies).toEqual([
    expect.stringContaining("I could not weigh the latest replies"),
    expect.stringContaining("In the cart."),
  ]);
});

test("a repeatedly failing write does not delay the failing check, is escalated, and is sent after recovery", async () => {
  const app = await startCartFixture();
  const pull = await app.openPull(buildCartFiles({ 20: FIXED_LINES.price }));
  const endOutage = app.github.failNext(
    { method: "PUT", path: /dismissals$/ },
    { status: 500, failureCount: 100 },
  );

  await app.runAndWaitUntilIdle(pull.push(buildCartFiles({ 20: BUGGY_LINES.query })));
  expect(getBotOutput(pull).states).toEqual(["APPROVED", "CHANGES_REQUESTED"]);
  expect(getBotOutput(pull).check?.conclusion).toBe("failure");

  for (let elapsedHours = 0; elapsedHours < 9; elapsedHours++) await app.advanceClock("1 hour");
  expect(getBotOutput(pull).summary).toContain("Please dismiss it by hand");

  endOutage();
  await app.advanceClock("1 hour");
  expect(getBotOutput(pull).summary).not.toContain("needs attention");
  expect(getBotOutput(pull).states).toEqual(["DISMISSED", "CHANGES_REQUESTED"]);
});

test("a review that GitHub rejected is posted on request, and one that a failure left pending is replaced", async () => {
  const app = await startCartFixture({ env: { LOG_LEVEL: "silent" } });
  const endOutage = app.github.failNext(
    { method: "POST", path: /reviews$/ },
    { status: 403, failureCount: 100 },
  );
  const pull = await app.openPull(buildCartFiles({ 20: BUGGY_LINES.price }));
  expect(getBotOutput(pull).check?.conclusion).toBe("action_required");
  expect(getBotOutput(pull).summary).toContain("GitHub refused the review");
  const callCount = app.model.calls.length;

  endOutage();
  await app.runAndWaitUntilIdle(pull.addComment("author", "@tribunal review"));

  expect(pull.threads).toHaveLength(1);
  expect(getBotOutput(pull).check?.conclusion).toBe("success");
  expect(app.listModelRequests(callCount)).toEqual([]);

  const endSubmitOutage = app.github.failNext(
    { path: /reviews\/\d+\/events$/ },
    { status: 0, failureCount: 100 },
  );
  await app.runAndWaitUntilIdle(pull.push(buildCartFiles({ 20: FIXED_LINES.price })));
  expect(pull.reviews.map(({ state }) => state)).toEqual(["COMMENTED", "PENDING"]);
  endSubmitOutage();
  await app.advanceClock("1 minute");
  expect(pull.reviews.map(({ state }) => state)).toEqual(["COMMENTED", "APPROVED"]);
  expect(listFirstThreadReplies(pull)).toEqual([expect.stringContaining("Fixed.")]);
});

test("a stalled worker that resumes concurrently with its successor posts no duplicates", async () => {
  const app = await startCartFixture({ github: { latencyMs: 20 }, policy: { trigger: "on-request" } });
  const pull = await app.openPull(buildCartFiles({ 20: FIXED_LINES.price }));
  const { id } = await app.getPullRow(pull);
  app.github.webhooks.hold();
  await pull.addComment("author", "@tribunal help");

  await Promise.all([1, 2].map(() => syncPull(app.services, id, new AbortController().signal)));
  app.github.webhooks.release();
  await app.waitUntilIdle();

  expect(getBotOutput(pull).commentBodies).toHaveLength(1);
});

test("a retry repeats only the missing model calls, and its judge receives the findings dismissed meanwhile", async () => {
  const app = await startCartFixture({
    policy: { skip_reviewers: ["performance", "standards", "contracts"] },
    defects: [
      ROUNDING_DEFECT,
      {
        ...ROUNDING_DEFECT,
        reviewer: "spec",
        title: "Cents go missing",
        judge: { duplicateOf: ROUNDING_DEFECT.title },
      },
    ],
    interceptRequest: ({ role }) => (role === "spec" ? { refusal: true } : undefined),
  });
  const pull = await app.openPull(buildCartFiles({ 20: BUGGY_LINES.price }));
  await app.runAndWaitUntilIdle(pull.addComment("colleague", "@tribunal dismiss F-1 on purpose"));
  await pull.reportCheck({ name: "build", conclusion: "success" });
  app.panel.interceptRequest = () => undefined;
  const callCount = app.model.calls.length;

  await app.runAndWaitUntilIdle(pull.addComment("colleague", "@tribunal review"));

  expect(app.listModelRequests(callCount).map(({ role }) => role)).not.toContain("robustness");
  expect([pull.threads.length, getBotOutput(pull).check?.conclusion]).toEqual([1, "success"]);
  const judgeRequest = app.listModelRequests().findLast(({ role }) => role === "judge");
  expect(judgeRequest?.listSectionEntries("Findings that are ruled on elsewhere")).toMatchObject([
    { number: 1, status: "dismissed" },
  ]);
  expect(await listFindingStatuses(app, pull)).toEqual(["dismissed", "merged"]);
});
