import {
  and,
  desc,
  eq,
  inArray,
  isNotNull,
  notInArray,
  or,
  type SQL,
  type SQLWrapper,
  sql,
} from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { finding, findingEvent, iteration, pull, pullAction } from "#/db/schema/index.ts";
import type {
  DecisionHistory,
  PastFinding,
  PastFindingEvent,
  PastReview,
} from "#/lib/domain/records/history.ts";
import { buildAnyOfIdsSql } from "./any-of-ids.ts";
import { isFinishedReview } from "./iterations.ts";

/**
 * Loads the full history of each pull request that has one of the newest `maxReviewCount` reviews in `repositoryIds`.
 */
export async function loadReviewHistories(
  db: Db,
  repositoryIds: number[],
  maxReviewCount: number,
): Promise<DecisionHistory[]> {
  const newestReviews = db
    .select({ pullId: iteration.pullId, repositoryId: pull.repositoryId })
    .from(iteration)
    .innerJoin(pull, eq(pull.id, iteration.pullId))
    .where(and(inArray(pull.repositoryId, repositoryIds), isFinishedReview))
    .orderBy(desc(iteration.id))
    .limit(maxReviewCount)
    .as("newest");
  const pulls = await db.selectDistinct().from(newestReviews);
  const anyPullId = buildAnyOfIdsSql(pulls.map(({ pullId }) => pullId));

  const { id, pullId, number, status, carriedOver, head, baseKey } = iteration;
  const [pastReviews, findings, events, overrides] = await Promise.all([
    selectRowsAsJson<PastReview>(
      db,
      {
        id,
        pullId,
        number,
        status,
        carriedOver,
        head,
        baseKey,
        endedAt: toEpochMillisecondsSql(iteration.endedAt),
      },
      sql`${iteration} where ${and(eq(pullId, anyPullId), isFinishedReview)}`,
      id,
    ),
    selectRowsAsJson<PastFinding>(
      db,
      {
        id: finding.id,
        pullId: finding.pullId,
        number: finding.number,
        raisedIn: finding.raisedIn,
        status: finding.status,
        severity: finding.severity,
        progress: finding.progress,
        grading: finding.grading,
      },
      sql`${finding} where ${and(eq(finding.pullId, anyPullId), isCountableFinding)}`,
      finding.id,
    ),
    selectRowsAsJson<PastFindingEvent>(
      db,
      {
        findingId: findingEvent.findingId,
        iterationId: findingEvent.iterationId,
        kind: findingEvent.kind,
        severity: findingEvent.severity,
        at: toEpochMillisecondsSql(findingEvent.createdAt),
      },
      sql`${findingEvent} join ${finding} on ${eq(finding.id, findingEvent.findingId)} where ${eq(finding.pullId, anyPullId)}`,
      findingEvent.id,
    ),
    db
      .select()
      .from(pullAction)
      .where(and(eq(pullAction.pullId, anyPullId), eq(pullAction.kind, "override")))
      .orderBy(pullAction.id),
  ]);

  const historyByPullId = new Map(
    pulls.map((row): [number, DecisionHistory] => [
      row.pullId,
      { ...row, reviews: [], findings: [], overrides: [] },
    ]),
  );
  const eventsByFindingId = new Map(findings.map((row): [number, PastFindingEvent[]] => [row.id, []]));
  for (const row of events) eventsByFindingId.get(row.findingId)?.push(row);
  for (const row of pastReviews) historyByPullId.get(row.pullId)?.reviews.push(row);
  for (const row of findings)
    historyByPullId.get(row.pullId)?.findings.push({ ...row, events: eventsByFindingId.get(row.id) ?? [] });
  for (const row of overrides) historyByPullId.get(row.pullId)?.overrides.push(row);
  return [...historyByPullId.values()];
}

/** A finding that the judge rejected counts under no policy, unless a user has restored it. */
const isCountableFinding = or(
  isNotNull(finding.grading),
  notInArray(finding.status, ["dropped", "noted", "merged", "unruled"]),
);

function toEpochMillisecondsSql(timestampColumn: SQLWrapper): SQL {
  return sql`round(date_part('epoch', ${timestampColumn}) * 1000)`;
}

/** Selects `columns` as one JSON value, which is several times faster for tens of thousands of rows. */
async function selectRowsAsJson<Row>(
  db: Db,
  columns: Record<keyof Row, SQLWrapper>,
  fromClause: SQL,
  orderByColumn: SQLWrapper,
): Promise<Row[]> {
  const aliasedColumns = Object.entries<SQLWrapper>(columns).map(
    ([name, expression]) => sql`${expression} as ${sql.identifier(name)}`,
  );
  const [jsonRow] = await db
    .select({ json: sql<string>`coalesce(json_agg(selected_row), '[]')::text` })
    .from(
      sql`(select ${sql.join(aliasedColumns, sql`, `)} from ${fromClause} order by ${orderByColumn}) selected_row`,
    );
  return JSON.parse(jsonRow?.json ?? "[]");
}
