import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { aggregateDailyMetrics } from "#/db/queries/aggregate-metrics.ts";
import { loadRepositoryTotals } from "#/db/queries/daily-metrics.ts";
import { loadPullHistory } from "#/db/queries/pull-history.ts";
import { pull as pullTable, repository } from "#/db/schema/index.ts";
import { computeRights } from "#/lib/domain/access/rights.ts";
import { computeDesiredWrites } from "#/lib/domain/desired-state/all-writes.ts";
import { computeOwnCheck } from "#/lib/domain/desired-state/check.ts";
import { findEffect } from "#/lib/domain/desired-state/desired-write.ts";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { planEffects } from "#/lib/domain/desired-state/plan-effects.ts";
import { FINDING_OUTCOMES } from "#/lib/domain/findings/outcome.ts";
import { sumFindingCounts, sumMetrics } from "#/lib/domain/insights/metrics.ts";
import { createApi } from "#/lib/server/api/api.ts";
import { createApiWithHeaders } from "#/test/support/api.ts";
import { restoreBackupBuffer } from "#/test/support/backup.ts";
import { openTestDatabase } from "#/test/support/database.ts";
import { buildActor, buildPullState } from "#/test/support/pull-state.ts";

/** A backup of the demo data, created by release 0.1. It must never be regenerated. */
const BACKUP_BYTES = readFileSync(join(import.meta.dirname, "release-0.1.backup.gz"));

/** Creates an API client with admin access to every repository, because the backup's fake GitHub no longer exists. */
async function createAdminApi(database) {
  const repositories = (await database.db.select().from(repository)).map((row) => ({
    ...row,
    isConnected: true,
  }));
  const levelsByRepositoryId = new Map(repositories.map(({ id }) => [id, "admin" as const]));
  const rights = computeRights({
    githubLevelsByRepositoryId: levelsByRepositoryId,
    repositories,
    isInstanceOwner: true,
    maxLevel: "admin",
  });
  const viewer = {
    id: 1,
    login: "maintainer",
    via: "session",
    ceiling: "admin",
    ...rights,
  };
  const api = createApi({
    getInstanceContext: () => ({
      db: database.db,
      log: console,
      services: { db: database.db, github: { url: "https://github.com" } },
    }),
    database,
    findViewer: async () => viewer,
    getPublicUrl: () => null,
  });
  return createApiWithHeaders({ runtime: { api } }, { cookie: "tribunal.session=any" }).client;
}

test("a backup of release 0.1 is restored, and the API reads every pull request and finding in it", async () => {
  const database = await openTestDatabase();
  onTestFinished(database.close);
  expect(await restoreBackupBuffer(database, BACKUP_BYTES)).toEqual({ rows: 893, jobs: 3 });
  const { pulls: pullsApi, findings: findingsApi } = await createAdminApi(database);

  const recordCounts = { pulls: 0, iterations: 0, findings: 0, modelCalls: 0 };
  for (let pullId = 1; pullId <= 21; pullId++) {
    const { iterations, findings } = await pullsApi.get({ pullId });
    recordCounts.pulls++;
    recordCounts.findings += findings.length;
    for (const { number: iteration, stages } of iterations) {
      recordCounts.iterations++;
      await pullsApi.iteration({ pullId, iteration });
      for (const { role, part, task } of stages)
        recordCounts.modelCalls += (
          await pullsApi.transcript({ pullId, iteration, role, part, task })
        ).turns.length;
    }
    if (!iterations.some(({ status }) => status === "complete")) continue;
    for (const format of ["md", "json", "sarif"] as const)
      expect((await pullsApi.report({ pullId, format })).size).toBeGreaterThan(0);
  }
  expect(recordCounts).toEqual({ pulls: 21, iterations: 29, findings: 21, modelCalls: 189 });

  await aggregateDailyMetrics(database.db);
  const repositoryIds = (await database.db.select().from(repository)).map(({ id }) => id);
  const totalMetrics = sumMetrics([
    ...(await loadRepositoryTotals(database.db, repositoryIds, "2000-01-01")).values(),
  ]);
  const countFindings = async (filters) => (await findingsApi.list(filters)).items.length;
  const outcomeCounts = sumFindingCounts(Object.values(totalMetrics.bySeverity));
  expect(outcomeCounts.fixed).toBeGreaterThan(0);
  for (const outcome of FINDING_OUTCOMES)
    expect(await countFindings({ outcome }), outcome).toBe(outcomeCounts[outcome]);
  const ruleFindings = (await findingsApi.list({ rule: "L-1" })).items;
  expect(ruleFindings).toHaveLength(1);
  expect(totalMetrics.byRule).toEqual({ "rule:L-1": { [ruleFindings[0].outcome]: 1 } });
});

test("an open pull request of release 0.1 gets no duplicate review, comment or check run", async () => {
  const database = await openTestDatabase();
  onTestFinished(database.close);
  await restoreBackupBuffer(database, BACKUP_BYTES);

  let checkedPullCount = 0;
  for (const pull of await database.db.select().from(pullTable)) {
    const history = await loadPullHistory(database.db, pull.id);
    const iteration = history.iterations.at(-1);
    const storedCheck = findEffect(history, `check:${pull.head}`)?.write;
    if (pull.state !== "open" || iteration?.status !== "complete" || !storedCheck) continue;
    const { head, baseKey, policy } = iteration;
    const snapshot = { head, baseKey, author: buildActor(pull.author) };
    const pullState = { ...buildPullState({ pull, history, snapshot }), policy };
    const evaluation = evaluatePull(pullState);
    const check = computeOwnCheck(pullState, evaluation);
    const { upserts } = planEffects(pullState, computeDesiredWrites(pullState, evaluation, check, []));

    const newPosts = upserts.filter(
      ({ status, write }) => status === "pending" && (write.kind === "review" || write.kind === "comment"),
    );
    expect(newPosts, pull.title).toEqual([]);
    // A check run is updated in place if its conclusion is unchanged.
    expect(check.conclusion, pull.title).toBe(storedCheck.conclusion);
    checkedPullCount++;
  }
  expect(checkedPullCount).toBe(3);
});
