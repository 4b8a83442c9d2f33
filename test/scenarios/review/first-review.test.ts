import { expect, test } from "vitest";
import { delivery } from "#/db/schema/index.ts";
import { computeUsageCost, findBuiltInPrice } from "#/lib/adapters/model/prices.ts";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import {
  SIGN_IN_DEFECTS,
  SIGN_IN_FILES,
  SQL_INJECTION_DEFECT,
  UNCHECKED_RESPONSE_DEFECT,
} from "#/test/scenarios/sign-in-change.ts";
import { getBotOutput, startTestApp } from "#/test/scenarios/test-app.ts";

test("two P0 findings result in REQUEST_CHANGES, and the stages and model calls are stored", async () => {
  const app = await startTestApp({ defects: SIGN_IN_DEFECTS });

  const pull = await app.openPull(SIGN_IN_FILES, { title: "Add user authentication" });

  const { reviews, summaries, check, getThreadByTitle } = getBotOutput(pull);
  const countsText = "2 blocking issues, 3 to fix, 2 optional";
  expect(reviews).toMatchObject([
    { state: "CHANGES_REQUESTED", commit: pull.head, body: expect.stringContaining(countsText) },
  ]);
  expect(pull.checkRuns).toHaveLength(1);
  expect(check).toMatchObject({ conclusion: "failure", title: `Changes requested: ${countsText}` });
  expect(pull.threads).toHaveLength(5);
  expect(getThreadByTitle(SQL_INJECTION_DEFECT.title)).toMatchObject({
    path: "src/user.service.ts",
    line: 2,
    side: "RIGHT",
  });
  expect(getThreadByTitle(SQL_INJECTION_DEFECT.title).comments[0].body).toMatch(
    /🔴[\s\S]*\*\*Why:\*\*[\s\S]*\*\*Fix:\*\*/,
  );
  expect(getThreadByTitle(UNCHECKED_RESPONSE_DEFECT.title).comments[0].body).toContain(
    "```suggestion\n  if (!response.ok)",
  );
  expect(summaries).toHaveLength(1);
  expect(summaries[0].match(/\[\*\*F-\d\*\*\]\(\S+#discussion_r\d+\)/g)).toHaveLength(5);
  expect(check.summary).toContain(`${SQL_INJECTION_DEFECT.title} · \`src/user.service.ts:2\``);
  for (const text of [
    "A scripted account",
    "2 optional improvements",
    "easy to follow",
    "Fix before merging",
    "read 5 of 5",
  ])
    expect(summaries[0]).toContain(text);

  const { iterations, findings, effects } = await app.loadPullHistory(pull);
  expect(iterations).toMatchObject([
    {
      status: "complete",
      head: pull.head,
      verdict: "NEEDS_CHANGES",
      decision: "REQUEST_CHANGES",
      policy: { mode: "decide" },
    },
  ]);
  expect(findings.map(({ severity }) => severity).sort()).toEqual(["P0", "P0", "P1", "P1", "P1", "P2", "P2"]);
  for (const { original } of findings)
    expect(original).toMatchObject({
      critique: { opinion: "upheld" },
      ruling: { outcome: "keep", verified: true },
    });
  expect(effects.map(({ write, status }) => `${write.kind} ${status}`)).toEqual([
    "review sent",
    "check sent",
    "summary sent",
  ]);

  const { stages, calls } = await app.loadStagesAndCalls(pull);
  expect(stages.map(({ role, status }) => `${role} ${status}`).sort()).toEqual(
    [...REVIEWERS, "critic", "judge"].map((role) => `${role} done`).sort(),
  );
  const price = findBuiltInPrice("claude-sonnet-5-6");
  expect(
    calls
      .map((call) => [
        call.inputTokens,
        call.cacheReadTokens,
        call.cacheWriteTokens,
        call.outputTokens,
        call.cost,
      ])
      .sort(),
  ).toEqual(
    app.model.calls
      .map(({ usage }) => [
        usage.input,
        usage.cacheRead,
        usage.cacheWrite,
        usage.output,
        computeUsageCost(price, usage),
      ])
      .sort(),
  );
  for (const { startedAt, endedAt } of [...calls, ...stages, ...iterations])
    expect(endedAt >= startedAt).toBe(true);

  const deliveries = await app.db.select().from(delivery);
  expect(deliveries.find(({ action }) => action === "opened")?.outcome).toBe("Started iteration 1");
  const botDeliveries = deliveries.filter(({ payload }) => payload.sender?.login === "tribunal[bot]");
  expect(new Set(botDeliveries.map(({ outcome }) => outcome))).toEqual(
    new Set(["Ignored: Tribunal's own event"]),
  );
});

test("the panel merges, rejects, downgrades and notes findings, and every ruling is stored", async () => {
  const app = await startTestApp({
    defects: [
      SQL_INJECTION_DEFECT,
      {
        snippet: "return db.query(query)",
        title: "A built string reaches the database",
        category: "logic_error",
        judge: { duplicateOf: SQL_INJECTION_DEFECT.title },
      },
      {
        snippet: "session.expiresAt",
        title: "The session may be missing",
        category: "crash_inducing_bug",
        critic: { opinion: "rejected" },
        judge: { outcome: "drop" },
      },
      {
        ...UNCHECKED_RESPONSE_DEFECT,
        category: "wrong_behaviour",
        critic: { opinion: "downgraded", severity: "P1" },
        judge: { severity: "P1" },
      },
      {
        snippet: "slice(0, 10)",
        title: "The menu will need paging",
        category: "other",
        reviewer: "spec",
        judge: { outcome: "note" },
      },
    ],
    handoffs: [
      {
        note: "Look at what is kept in the browser.",
        defect: { snippet: 'setItem("password"', title: "The password is kept", category: "data_loss_risk" },
      },
    ],
  });

  const pull = await app.openPull(SIGN_IN_FILES);

  const { findings } = await app.loadPullHistory(pull);
  const rulings = findings.map(({ original, status, severity }) => [
    original.title,
    `${original.critique.opinion}, ${status}, ${severity}`,
  ]);
  expect(Object.fromEntries(rulings)).toEqual({
    [SQL_INJECTION_DEFECT.title]: "upheld, open, P0",
    "A built string reaches the database": "upheld, merged, P1",
    "The session may be missing": "rejected, dropped, P0",
    [UNCHECKED_RESPONSE_DEFECT.title]: "downgraded, open, P1",
    "The menu will need paging": "upheld, noted, P2",
    "The password is kept": "upheld, open, P0",
  });
  expect(pull.threads.map(({ path }) => path).sort()).toEqual([
    "src/api.service.ts",
    "src/login.component.ts",
    "src/user.service.ts",
  ]);
  expect(getBotOutput(pull).summary).toMatch(
    /1 follow-up note<\/summary>\n\n.*The menu will need paging[\s\S]*1 candidate finding dropped/,
  );
  expect(getBotOutput(pull).summary).not.toContain("The session may be missing");

  await app.runAndWaitUntilIdle(pull.addComment("maintainer", "@tribunal full review"));
  const notes = (await app.loadPullHistory(pull)).findings.filter(
    ({ original }) => original.title === "The menu will need paging",
  );
  expect(notes.map(({ status }) => status)).toEqual(["noted", "dropped"]);
});
