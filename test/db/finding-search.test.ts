import { sql } from "drizzle-orm";
import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Db } from "#/db/database.ts";
import { aggregateDailyMetrics } from "#/db/queries/aggregate-metrics.ts";
import { loadRepositoryTotals } from "#/db/queries/daily-metrics.ts";
import { searchFindingIds } from "#/db/queries/lists/finding-search.ts";
import {
  account,
  dailyMetrics,
  finding,
  findingIndex,
  iteration,
  pull,
  repository,
  trial,
} from "#/db/schema/index.ts";
import { FINDING_OUTCOMES, getFindingOutcome, STORED_STATUSES } from "#/lib/domain/findings/outcome.ts";
import { SEVERITIES } from "#/lib/domain/findings/severity.ts";
import { sumFindingCounts } from "#/lib/domain/insights/metrics.ts";
import { openTestDatabase } from "#/test/support/database.ts";
import { listFindingBackfillStatements } from "#/test/support/finding-backfill.ts";

const REPOSITORY_IDS = [1, 2, 3];
const UTC_DAYS = ["2026-01-01", "2026-01-02", "2026-01-03"];
const FINDING_PATHS = ["src/a.ts", "src/ab/c.ts", 'odd/{"x",\\ y}.ts', `long/${"字".repeat(1300)}`];
const getCyclicValue = (values, index) => values[index % values.length];

/** The pull request rows. The last row belongs to a trial. */
const PULL_ROWS = Array.from({ length: 19 }, (_, index) => ({
  repositoryId: getCyclicValue(REPOSITORY_IDS, index),
  number: index + 1,
  state: getCyclicValue(["open", "merged", "closed", "merged"], index),
  author: getCyclicValue(["Ada", "bob", null, "bob", "bob"], index),
  trialId: index === 18 ? 1 : null,
  time: `${getCyclicValue(UTC_DAYS, Math.floor(index / 3))}T${getCyclicValue(["00:00:00.000", "23:59:59.999"], index)}Z`,
}));

const FINDING_ROWS = Array.from({ length: PULL_ROWS.length * 7 }, (_, index) => ({
  ...getCyclicValue(PULL_ROWS, index),
  id: index + 1,
  status: getCyclicValue(STORED_STATUSES, index),
  severity: getCyclicValue(SEVERITIES, index),
  path: getCyclicValue(FINDING_PATHS, index),
  category: getCyclicValue(["logic_error", "other"], Math.floor(index / 5)),
  reviewers: getCyclicValue([["spec"], ["spec", "robustness", "spec"], ["ci"]], Math.floor(index / 2)),
}));

let db: Db;
let closeDatabase: () => Promise<void>;

beforeAll(async () => {
  ({ db, close: closeDatabase } = await openTestDatabase());
  await db.insert(account).values({ id: 1, login: "acme" });
  await db.insert(repository).values(
    REPOSITORY_IDS.map((id) => ({
      id,
      accountId: 1,
      owner: "acme",
      name: `r${id}`,
      connectedAt: new Date(),
    })),
  );
  await db.insert(trial).values({ repositoryId: 1, startedBy: "ada", pace: {} });
  await db.insert(pull).values(PULL_ROWS);
  const iterationColumns = {
    number: 1,
    kind: "review",
    head: "",
    baseRef: "",
    baseKey: "",
    triggers: {},
    inputSnapshot: {},
    policy: {},
    dueAt: new Date(),
  };
  await db.insert(iteration).values(
    PULL_ROWS.map(({ number, time }) => ({
      ...iterationColumns,
      pullId: number,
      createdAt: new Date(time),
    })),
  );
  await db.insert(finding).values(
    FINDING_ROWS.map(({ id, number: pullId, status, severity, path, category, reviewers }) => ({
      pullId,
      number: id,
      raisedIn: pullId,
      judgedIn: pullId,
      original: { category, sources: reviewers.map((reviewer) => ({ raisedBy: reviewer })) },
      status,
      severity,
      progress: {},
      locatedAt: "",
      location: { path },
    })),
  );
  await aggregateDailyMetrics(db);
});
afterAll(() => closeDatabase());

const buildOptionalArbitrary = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const buildSubsetArbitrary = (values) => buildOptionalArbitrary(fc.subarray([...values], { minLength: 1 }));

test("both query plans return the matching findings in scope, newest first", async () => {
  const facetsArbitrary = fc.record({
    severity: buildSubsetArbitrary(SEVERITIES),
    outcome: buildSubsetArbitrary(FINDING_OUTCOMES),
    reviewer: buildSubsetArbitrary(["spec", "robustness"]),
    author: buildSubsetArbitrary(["ada", "bob"]),
    path: buildSubsetArbitrary([...FINDING_PATHS, "src", "src/a"]),
  });
  const dayArbitrary = buildOptionalArbitrary(fc.constantFrom(...UTC_DAYS));
  const matchesAny = (filterValues, ...values) =>
    !filterValues || values.some((facetValue) => filterValues.includes(facetValue));
  await fc.assert(
    fc.property(
      fc.subarray(REPOSITORY_IDS),
      fc.record({ facets: facetsArbitrary, from: dayArbitrary, to: dayArbitrary }),
      buildOptionalArbitrary(fc.constantFrom(...FINDING_ROWS)),
      async (repositoryIds, searchFilters, cursorRow) => {
        const { facets, from: firstDay = "0", to: lastDay = "9" } = searchFilters;
        const compareNewestFirst = (a, b) => b.time.localeCompare(a.time) || b.id - a.id;
        const expectedIds = FINDING_ROWS.filter(
          (row) =>
            !row.trialId &&
            repositoryIds.includes(row.repositoryId) &&
            row.time >= firstDay &&
            row.time.slice(0, 10) <= lastDay &&
            (!cursorRow || compareNewestFirst(cursorRow, row) < 0) &&
            matchesAny(facets.severity, row.severity) &&
            matchesAny(facets.outcome, getFindingOutcome(row.status, row.state)) &&
            matchesAny(facets.reviewer, ...row.reviewers) &&
            matchesAny(facets.author, row.author?.toLowerCase()) &&
            matchesAny(facets.path, row.path, row.path.split("/")[0]),
        )
          .toSorted(compareNewestFirst)
          .map(({ id }) => id);
        const pageOptions = {
          limit: 4,
          cursor: cursorRow && `${Date.parse(cursorRow.time) * 1000}-${cursorRow.id}`,
        };
        for (const scanRowCount of [3, 1000])
          expect(
            await searchFindingIds(db, { repositoryIds }, searchFilters, pageOptions, scanRowCount),
          ).toEqual(expectedIds.slice(0, 5));
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test("each finding count of a date range equals the result count of a search with the same filters", async () => {
  const repositoryTotals = [
    ...(await loadRepositoryTotals(db, REPOSITORY_IDS, UTC_DAYS[1], UTC_DAYS[2])).values(),
  ];
  for (const [metricsKey, facet, facetValue] of [
    ["bySeverity", "severity", "P1"],
    ["byReviewer", "reviewer", "spec"],
    ["byCategory", "category", "other"],
  ]) {
    const countsByOutcome = sumFindingCounts(
      repositoryTotals.map((metrics) => metrics[metricsKey][facetValue] ?? {}),
    );
    expect(Math.max(...Object.values(countsByOutcome))).toBeGreaterThan(1);
    for (const outcome of FINDING_OUTCOMES) {
      const searchFilters = {
        facets: { [facet]: [facetValue], outcome: [outcome] },
        from: UTC_DAYS[1],
        to: UTC_DAYS[1],
      };
      const findingIds = await searchFindingIds(db, { repositoryIds: REPOSITORY_IDS }, searchFilters, {
        limit: 100,
      });
      expect(findingIds, `${facetValue} ${outcome}`).toHaveLength(countsByOutcome[outcome]);
    }
  }
});

test("the migration rebuilds the index and the daily totals of an earlier release, including a pending day", async () => {
  const loadIndex = async () =>
    (await db.select().from(findingIndex).orderBy(findingIndex.findingId)).map((row) => ({
      ...row,
      keys: row.keys.toSorted(),
    }));
  const loadTotals = () =>
    db.select().from(dailyMetrics).orderBy(dailyMetrics.repositoryId, dailyMetrics.day);
  const expectedRows = { index: await loadIndex(), totals: await loadTotals() };

  await db.delete(findingIndex);
  await db.delete(dailyMetrics).where(sql`repository_id = 1 and day = ${UTC_DAYS[1]}`);
  await db.update(pull).set({ isAggregated: false }).where(sql`number = 4`);
  await db.update(dailyMetrics).set({
    toDate: sql`to_date - 'bySeverity' || '{"byCategory": {"other": {"unfixed": 1}}, "byReviewer": {}}'`,
  });
  for (const statement of listFindingBackfillStatements()) await db.execute(sql.raw(statement));
  expect(await loadIndex()).toEqual(expectedRows.index);
  await aggregateDailyMetrics(db);
  expect(await loadTotals()).toEqual(expectedRows.totals);
});
