import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { isNotNull } from "drizzle-orm";
import { expect, test } from "vitest";
import { delivery } from "#/db/schema/index.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { applyRetention } from "#/lib/workflows/instance/retention.ts";
import {
  listReviewAndCheckStates,
  UNCHECKED_INPUT_DEFECT,
  UNSAFE_FILES,
} from "#/test/scenarios/review/changes.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";

const readRetention = (env = {}) => readEnvironment(env).server.retention;
const addDaysToNow = (dayCount: number) => new Date(Date.now() + dayCount * 24 * 60 * 60_000);
const ZERO_COUNTS = { payloads: 0, transcripts: 0, mirrors: 0 };

test("a retention period is a number of days or forever, and zero is rejected", () => {
  expect(
    readRetention({ TRIBUNAL_KEEP_MIRRORS_DAYS: "forever", TRIBUNAL_KEEP_TRANSCRIPTS_DAYS: "7" }),
  ).toEqual({
    payloads: 30,
    transcripts: 7,
    mirrors: null,
  });
  expect(() => readRetention({ TRIBUNAL_KEEP_TRANSCRIPTS_DAYS: "0" })).toThrow('or "forever"');
});

test("expired data is deleted, except the cost ledger, labeling records and the transcripts that a retry replays", async () => {
  const app = await startTestApp({ defects: [UNCHECKED_INPUT_DEFECT] });
  const { services, db } = app;
  const finishedPull = await app.openPull(UNSAFE_FILES, { title: "Finished" });
  await app.runAndWaitUntilIdle(finishedPull.addLabel("maintainer", "ship"));
  app.panel.interceptRequest = ({ role }) => (role === "judge" ? { text: "No ruling" } : undefined);
  const unfinishedPull = await app.openPull({ ...UNSAFE_FILES, "b.ts": "export {};\n" });
  const { calls } = await app.loadStagesAndCalls(finishedPull);
  const deliveryCount = await db.$count(delivery);

  expect(await applyRetention(services, readRetention(), addDaysToNow(29))).toEqual(ZERO_COUNTS);
  expect(
    await applyRetention(services, { payloads: null, transcripts: null, mirrors: null }, addDaysToNow(999)),
  ).toEqual(ZERO_COUNTS);
  expect(await applyRetention(services, readRetention(), addDaysToNow(91))).toEqual({
    payloads: deliveryCount - 2,
    transcripts: 1,
    mirrors: 1,
  });

  expect(readdirSync(services.mirrorsDirectory)).toEqual([]);
  expect(await db.$count(delivery, isNotNull(delivery.labeling))).toBe(1);
  expect((await app.loadStagesAndCalls(finishedPull)).calls).toEqual(
    calls.map((call) => ({ ...call, prompt: "[]", answer: null })),
  );
  const { client } = await createUserApi(app, "maintainer");
  const fetchTranscript = async (pull) =>
    client.pulls.transcript({ pullId: (await app.getPullRow(pull)).id, iteration: 1, role: "contracts" });
  expect(await fetchTranscript(finishedPull)).toMatchObject({ isExpired: true, turns: [{ passages: [] }] });
  expect(await fetchTranscript(unfinishedPull)).toMatchObject({ isExpired: false });

  app.panel.interceptRequest = () => undefined;
  const callCount = app.model.calls.length;
  await app.runAndWaitUntilIdle(unfinishedPull.rerunCheck("author"));
  expect(listReviewAndCheckStates(unfinishedPull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(app.listModelRequests(callCount).map(({ role }) => role)).not.toContain("contracts");

  // A read updates the mirror's last-used time, even if nothing is fetched.
  utimesSync(join(services.mirrorsDirectory, `${app.repo.id}.git`), addDaysToNow(-40), addDaysToNow(-40));
  await client.pulls.diff({ pullId: (await app.getPullRow(unfinishedPull)).id, path: "b.ts" });
  expect(await applyRetention(services, readRetention(), new Date())).toEqual(ZERO_COUNTS);
});
