import { globSync, readFileSync } from "node:fs";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { finding } from "#/db/schema/index.ts";
import { startReceiver } from "#/test/adapters/outgoing-webhooks/receiver.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  INJECTION_DEFECT,
  LEAK_DEFECT,
  ROUNDING_DEFECT,
  runWithWebhooksHeld,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { createDashboardClient } from "./dashboard-client.ts";

const MINOR_DEFECT = { ...LEAK_DEFECT, judge: { severity: "P2" } };
const WALKTHROUGH_TEXT = "The id reaches a raw query.";
const PRIVATE_TEXTS = [INJECTION_DEFECT.title, ROUNDING_DEFECT.title, MINOR_DEFECT.title, WALKTHROUGH_TEXT];
const DEFECT_LINES = { 5: BUGGY_LINES.query, 15: BUGGY_LINES.price, 25: BUGGY_LINES.timer };
const OVERRIDE_REASON = "Only staff reach it.";

/** Opens a pull request whose review is held. F-1 is a P0, F-2 is a P1, and F-3 is a P2 that only the summary lists. */
async function openHeldPull() {
  const receiver = await startReceiver();
  const app = await startCartFixture({
    defects: [INJECTION_DEFECT, ROUNDING_DEFECT, MINOR_DEFECT],
    describeChange: ({ lines }) => ({
      walkthrough: lines.some(({ isChanged, text }) => isChanged && text === BUGGY_LINES.timer)
        ? WALKTHROUGH_TEXT
        : "",
      positives: [],
    }),
    answerQuestion: () => `I found this: ${ROUNDING_DEFECT.title}`,
    env: {
      TRIBUNAL_CHANNEL_FLOWS_URL: `${receiver.url}/flows`,
      TRIBUNAL_CHANNEL_FLOWS_SECRET: "signing-secret",
    },
    policy: { notify: [{ name: "flows", kind: "webhook" }] },
  });
  await app.setPolicy({ hold: ["REQUEST_CHANGES"] });
  const writerClient = await createDashboardClient(app, "colleague");
  const pull = await app.openPull(buildCartFiles(DEFECT_LINES));
  return {
    app,
    writerClient,
    pull,
    resolveHold: async (kind) =>
      writerClient.submitAction(pull, { kind, holdId: (await writerClient.listHolds(pull))[0].id }),
    listHeldFindingNumbers: async () =>
      (await writerClient.listHolds(pull)).flatMap(({ findings }) => findings.map(({ number }) => number)),
    listPublishedTexts() {
      const serializedOutput = JSON.stringify([
        pull.reviews,
        pull.threads,
        pull.comments,
        pull.checkRuns,
        receiver.listRequestsTo("flows"),
      ]);
      return PRIVATE_TEXTS.filter((text) => serializedOutput.includes(text));
    },
  };
}

test("a rejected finding is sent to neither GitHub nor a channel until it is released", async () => {
  const { app, writerClient, pull, resolveHold, listHeldFindingNumbers, listPublishedTexts } =
    await openHeldPull();
  expect([getBotOutput(pull).states, getBotOutput(pull).check.conclusion]).toEqual([[], "action_required"]);
  expect(getBotOutput(pull).summary).toContain("Pending approval");
  await resolveHold("reject");

  const overrideAction = { kind: "override", decision: "APPROVE", reason: OVERRIDE_REASON };
  expect((await writerClient.previewAction(pull, overrideAction)).notes).toContainEqual(
    expect.stringContaining("not posted"),
  );
  await writerClient.submitAction(pull, overrideAction);
  expect([getBotOutput(pull).states, listPublishedTexts()]).toEqual([["APPROVED"], []]);

  await app.setPolicy({ hold: [] });
  await runWithWebhooksHeld(
    app,
    () => pull.addComment("colleague", "@tribunal what did you find?"),
    () => pull.push(buildCartFiles({ ...DEFECT_LINES, 5: FIXED_LINES.query })),
  );
  expect([getBotOutput(pull).check.conclusion, listPublishedTexts()]).toEqual(["action_required", []]);
  expect(await listHeldFindingNumbers()).toEqual([2, 3]);
  expect((await writerClient.listHolds(pull))[0].findings[0].wasRejected).toBe(true);

  await resolveHold("release");
  expect(getBotOutput(pull).states).toEqual(["DISMISSED", "COMMENTED"]);
  expect(listPublishedTexts()).toEqual([ROUNDING_DEFECT.title, MINOR_DEFECT.title]);
});

test("the migration copies the holds and rejections of release 0.1 to their findings", async () => {
  const { app, writerClient, pull: rejectedPull, resolveHold } = await openHeldPull();
  await resolveHold("reject");
  const heldPull = await app.openPull(buildCartFiles(DEFECT_LINES));
  const releasedPull = await app.openPull(buildCartFiles(DEFECT_LINES));
  await writerClient.submitAction(releasedPull, {
    kind: "release",
    holdId: (await writerClient.listHolds(releasedPull))[0].id,
  });
  const stalePull = await app.openPull(buildCartFiles(DEFECT_LINES));
  await app.runAndWaitUntilIdle(stalePull.addComment("colleague", "@tribunal pause"));
  await app.runAndWaitUntilIdle(stalePull.push({ "src/more.ts": "more();\n" }));

  await app.db.update(finding).set({ holdStatus: null });
  const [path] = globSync("db/migrations/*_finding_holds.sql");
  const statement = readFileSync(path, "utf8").split("--> statement-breakpoint")[1];
  // A later migration renamed this column.
  await app.db.execute(sql.raw(statement.replaceAll('"telling"', '"review_metadata"')));

  const listHoldStatuses = async (pull) =>
    (await app.loadPullHistory(pull)).findings.map(({ holdStatus }) => holdStatus);
  expect(await Promise.all([rejectedPull, heldPull, releasedPull, stalePull].map(listHoldStatuses))).toEqual(
    ["rejected", "held", null, "held"].map((status) => [status, status, status]),
  );
});
