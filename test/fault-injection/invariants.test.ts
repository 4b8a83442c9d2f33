import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { effect, iteration, modelCall } from "#/db/schema/index.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import {
  checkDuplicateWrites,
  checkFalsePass,
  checkLedgers,
  checkLostWork,
  checkResumeLatency,
  computeMaxStallMs,
} from "./invariants.ts";
import {
  captureHeadSnapshot,
  collectBotWrites,
  listAcknowledgedDeliveries,
  listProgressTimestamps,
  listStoredDeliveries,
  loadCallLedger,
} from "./observations.ts";
import { SCENARIO_STEPS, SEEDED_DEFECT, type TestPull } from "./scenario.ts";
import { listStuckWork } from "./stuck-work.ts";

// Each check gets a real, valid record and a copy with a violation, to show that the check can fail.
test("each fault-injection check detects a violation of its invariant", async () => {
  const app = await startTestApp({ defects: [SEEDED_DEFECT], policy: { respond: true } });
  const { db, github, model, repo } = app;
  const testPull = { repository: repo, path: "src/part-0.ts" } as TestPull;
  const runStep = (name: string) =>
    app.runAndWaitUntilIdle(
      SCENARIO_STEPS.find((step) => step.name === name).performAction(testPull, app.panel),
    );
  const createWriteSender = async () => {
    const installation = await app.services.github.getInstallation(repo.installationId);
    const address = { owner: repo.owner, name: repo.name, number: testPull.pull.number };
    return (write) => installation.executeWrite(address, write, null);
  };
  const isDone = await runStep("first review");
  const { pull } = testPull;
  const sendWrite = await createWriteSender();
  const writeSuccessCheck = () =>
    sendWrite({
      kind: "check",
      head: pull.head,
      conclusion: "success",
      title: "Fine",
      summary: "Fine",
      detailsUrl: pull.url,
    });
  const listFalsePasses = () => checkFalsePass(captureHeadSnapshot(testPull, model));
  expect([isDone(), listFalsePasses()]).toEqual([true, []]);

  await writeSuccessCheck();
  expect(listFalsePasses()).toEqual([expect.stringContaining("check passed with the defect")]);

  github.webhooks.hold();
  await pull.push({ [testPull.path]: "export const rate = 19;\nexport const unread = true;\n" });
  await writeSuccessCheck();
  expect(listFalsePasses()).toContain("check passed before robustness had read: export const unread = true;");
  github.webhooks.release();
  await app.waitUntilIdle();
  await runStep("response");
  expect([
    captureHeadSnapshot(testPull, model).isPassing,
    listFalsePasses(),
    checkDuplicateWrites(collectBotWrites(testPull)),
  ]).toEqual([true, [], []]);

  const storedGuids = await listStoredDeliveries(db);
  expect(checkLostWork([], listAcknowledgedDeliveries(github), storedGuids)).toEqual([]);
  expect(checkLostWork([], listAcknowledgedDeliveries(github), storedGuids.slice(1))).toHaveLength(1);
  expect(
    checkLostWork([{ name: "a review", startedAt: 0, endedAt: null, progressTimes: [] }], [], []),
  ).toEqual(["a review did not complete"]);

  const ledger = await loadCallLedger(db);
  expect(checkLedgers([ledger.slice(1), ledger], model.calls.length)).toEqual([]);
  expect(checkLedgers([ledger.slice(1), ledger.slice(2)], model.calls.length)).toEqual([
    "1 calls are missing from the ledger",
  ]);
  const [{ id: _id, ...recordedCall }] = await db.select().from(modelCall).orderBy(modelCall.id).limit(1);
  await db.insert(modelCall).values({ ...recordedCall, answer: null, startedAt: new Date() });
  expect(checkLedgers([await loadCallLedger(db)], model.calls.length)).toEqual([
    expect.stringContaining("billed again"),
  ]);
  expect(listProgressTimestamps(testPull, github, model).length).toBeGreaterThan(model.calls.length);

  expect(await listStuckWork(db)).toEqual([]);
  const transactionResult = db.transaction(async (tx) => {
    await tx.update(iteration).set({ status: "running" }).where(sql`number = 1`);
    await tx.update(effect).set({ status: "pending" }).where(sql`key = 'summary'`);
    await tx.execute(sql`delete from pgboss.job where name <> 'sweep'`);
    await tx.execute(sql`update pgboss.job set state = 'failed' where singleton_key = '0'`);
    expect(await listStuckWork(tx)).toEqual([
      "iteration 1 of pull 1 is running with no job",
      "effect summary of pull 1 is pending with no job",
      "the sweep job of key 0 was discarded",
    ]);
    tx.rollback();
  });
  await expect(transactionResult).rejects.toThrow("Rollback");

  github.webhooks.hold();
  const sentWrites = (await db.select().from(effect).orderBy(effect.id)).map((row) => row.write);
  await sendWrite({ ...sentWrites.find(({ kind }) => kind === "review"), event: "COMMENT", comments: [] });
  await pull.push({ "again.txt": "Again\n" }, { authorLogin: "tribunal[bot]", message: "Raise the rate" });
  expect(checkDuplicateWrites(collectBotWrites(testPull))).toEqual([
    expect.stringContaining("posted twice"),
    "committed twice: Raise the rate",
  ]);
  const comments = [
    { anchor: { path: testPull.path, side: "RIGHT", line: 1, startLine: null }, body: "Again" },
  ];
  await sendWrite({
    kind: "review",
    head: pull.head,
    event: "COMMENT",
    body: "Second review",
    comments,
    replies: [],
  });
  expect(checkDuplicateWrites(collectBotWrites(testPull))).toContain(`raised twice: ${testPull.path}`);
});

test("stall time is measured from when the fault cleared, or from the last progress", () => {
  const createWorkItem = (endedAt: number, ...progressTimes: number[]) => ({
    name: "a review",
    startedAt: 0,
    endedAt,
    progressTimes,
  });
  const faultSpans = [{ startedAt: 1000, endedAt: 100_000 }];
  expect(computeMaxStallMs(createWorkItem(129_000), faultSpans)).toBe(29_000);
  expect(checkResumeLatency([createWorkItem(129_000), createWorkItem(150_000, 125_000)], faultSpans)).toEqual(
    [],
  );
  expect(checkResumeLatency([createWorkItem(131_000), createWorkItem(140_000, 101_000)], faultSpans)).toEqual(
    ["a review stalled for 31.0 s", "a review stalled for 39.0 s"],
  );
});
