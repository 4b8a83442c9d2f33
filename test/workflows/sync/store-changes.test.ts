import { expect, onTestFinished, test } from "vitest";
import { loadPullHistory } from "#/db/queries/pull-history.ts";
import { account, effect, feedback, finding, iteration, pull, repository } from "#/db/schema/index.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { applyHistoryChanges, type HistoryChange } from "#/lib/domain/pull/history-change.ts";
import { storeHistoryChanges } from "#/lib/workflows/sync/store-changes.ts";
import { openTestDatabase } from "#/test/support/database.ts";
import { buildEffect } from "#/test/support/pull-conversation.ts";
import { buildAct, buildFinding, buildPullState, getTimeBeforeNow, HEAD } from "#/test/support/pull-state.ts";

const omitId = ({ id: _id, ...columns }) => columns;

const buildNewIteration = (number, kind) => ({
  pullId: 1,
  number,
  kind,
  head: HEAD,
  baseRef: "main",
  baseKey: "main:0",
  policy: DEFAULT_POLICY,
  dueAt: getTimeBeforeNow(0),
  triggers: { trigger: "change", full: false, requests: [], messages: [], asks: [] },
  inputSnapshot: {},
});

/** Contains at least one `HistoryChange` of each kind. Each update leaves another row of its table unchanged. */
const HISTORY_CHANGES: HistoryChange[] = [
  { kind: "insert-act", values: omitId(buildAct("maintainer", { kind: "pause" })) },
  { kind: "update-effects", ids: [3], columns: { status: "sent", sentAt: getTimeBeforeNow(60) } },
  { kind: "update-effects", ids: [2], columns: { status: "sent", sentAt: getTimeBeforeNow(30) } },
  { kind: "update-findings", ids: [2], columns: { status: "dismissed", severity: "P2" } },
  {
    kind: "insert-finding-events",
    ids: [2],
    values: {
      iterationId: null,
      actor: "maintainer",
      actorId: 1,
      kind: "dismissed",
      text: "",
      severity: null,
    },
  },
  { kind: "insert-iteration", values: buildNewIteration(3, "review") },
  { kind: "stop-iteration", id: 3, reason: "A newer commit was pushed" },
  { kind: "insert-iteration", values: buildNewIteration(4, "respond") },
  { kind: "delete-iteration", id: 4 },
  { kind: "update-commits", id: 2, commits: [{ message: "Raise the rate", patches: [] }] },
  { kind: "update-commit-replies", id: 2, commitIndex: 1, reply: "Edited." },
  {
    kind: "propose-lesson",
    proposal: { repositoryId: 1, pullId: 1, actor: "maintainer", actorId: 1, text: "Use cents.", paths: [] },
  },
];

async function insertInitialRows(db) {
  await db.insert(account).values({ id: 1, login: "acme" });
  await db
    .insert(repository)
    .values({ id: 1, accountId: 1, owner: "acme", name: "shop", connectedAt: getTimeBeforeNow(7200) });
  await db.insert(pull).values({ repositoryId: 1, number: 1 });
  await db.insert(iteration).values(
    ["review", "respond"].map((kind, index) => ({
      ...buildNewIteration(index + 1, kind),
      status: "complete",
    })),
  );
  await db.insert(finding).values([1, 2].map((number) => omitId(buildFinding({ pullId: 1, number }))));
  await db
    .insert(effect)
    .values(["a", "b", "c"].map((key) => omitId(buildEffect(key, { status: "pending", sentAt: null }))));
  const feedbackColumns = { pullId: 1, iterationId: 2, yielded: false, reply: "Done." };
  await db
    .insert(feedback)
    .values([0, 1].map((commitIndex) => ({ ...feedbackColumns, key: `${commitIndex}`, commitIndex })));
}

/** Omits the fields that differ by design: `createdAt`, provisional event IDs and the unloaded `inputSnapshot`. */
function normalizeHistory(history) {
  const normalizeIteration = ({ createdAt: _createdAt, inputSnapshot: _inputSnapshot, ...columns }) =>
    columns;
  const normalizeEvent = ({ id: _id, createdAt: _createdAt, ...columns }) => columns;
  return {
    ...history,
    iterations: history.iterations.map(normalizeIteration),
    respondIterations: history.respondIterations.map(normalizeIteration),
    findings: history.findings.map((row) => ({ ...row, events: row.events.map(normalizeEvent) })),
  };
}

test("each kind of `HistoryChange` gives the same history in memory and in the database", async () => {
  const { db, close } = await openTestDatabase();
  onTestFinished(close);
  await insertInitialRows(db);
  let pullState = buildPullState({ history: await loadPullHistory(db, 1) });

  for (const change of HISTORY_CHANGES) {
    await db.transaction((tx) => storeHistoryChanges(tx, pullState, [change]));
    pullState = applyHistoryChanges(pullState, [change]);
    expect(normalizeHistory(pullState.history), change.kind).toEqual(
      normalizeHistory(await loadPullHistory(db, 1)),
    );
  }
});
