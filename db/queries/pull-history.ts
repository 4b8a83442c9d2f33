import { eq, getTableColumns, sql } from "drizzle-orm";
import { buildPullChangeMessage } from "#/db/changes.ts";
import type { Db, Tx } from "#/db/database.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import {
  account,
  delivery,
  effect,
  feedback,
  finding,
  findingEvent,
  iteration,
  pull,
  pullAction,
  repository,
} from "#/db/schema/index.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";
import type { PullContext, PullHistory } from "#/lib/domain/records/pull-history.ts";
import { defineJsonRows } from "./json-rows.ts";

type PullKey = Placeholders<{ pullId: number }>;

const selectPullContext = defineQuery((db, { pullId }: PullKey) =>
  db
    .select({ pull, repository, account })
    .from(pull)
    .innerJoin(repository, eq(repository.id, pull.repositoryId))
    .innerJoin(account, eq(account.id, repository.accountId))
    .where(eq(pull.id, pullId)),
);

export async function findPullContext(db: Db, pullId: number): Promise<PullContext | undefined> {
  const [context] = await selectPullContext(db, { pullId });
  return context;
}

export async function loadPullContext(db: Db, pullId: number): Promise<PullContext> {
  const context = await findPullContext(db, pullId);
  if (!context) throw new Error(`Pull request with id ${pullId} does not exist`);
  return context;
}

const lockPullAndPublishChange = defineQuery((db, { pullId }: PullKey) =>
  db
    .select({ pull, publishResult: buildPullChangeMessage(pullId, "state") })
    .from(pull)
    .where(eq(pull.id, pullId))
    .for("no key update"),
);

/** Serializes the writers of the history of `pullId`, and publishes the change that the caller is about to make. */
export async function lockPull(tx: Tx, pullId: number): Promise<PullRow> {
  const [row] = await lockPullAndPublishChange(tx, { pullId });
  if (!row) throw new Error(`Pull request with id ${pullId} does not exist`);
  return row.pull;
}

const {
  brief: _brief,
  coverage: _coverage,
  inputSnapshot: _inputSnapshot,
  ...iterationSummaryColumns
} = getTableColumns(iteration);

/** Each subquery reads the rows of the pull request `target.id`. */
const HISTORY_FIELDS = {
  iterations: defineJsonRows(
    iterationSummaryColumns,
    sql`${iteration} where ${iteration.pullId} = target.id`,
    [iteration.number],
  ),
  findings: defineJsonRows(getTableColumns(finding), sql`${finding} where ${finding.pullId} = target.id`, [
    finding.number,
  ]),
  events: defineJsonRows(
    getTableColumns(findingEvent),
    sql`${findingEvent} join ${finding} on ${finding.id} = ${findingEvent.findingId} where ${finding.pullId} = target.id`,
    [findingEvent.id],
  ),
  acts: defineJsonRows(
    getTableColumns(pullAction),
    sql`${pullAction} where ${pullAction.pullId} = target.id`,
    [pullAction.id],
  ),
  effects: defineJsonRows(getTableColumns(effect), sql`${effect} where ${effect.pullId} = target.id`, [
    effect.sentAt,
    effect.id,
  ]),
  feedbackRows: defineJsonRows(
    getTableColumns(feedback),
    sql`${feedback} where ${feedback.pullId} = target.id`,
    [feedback.id],
  ),
  labelingRows: defineJsonRows(
    { labeling: delivery.labeling },
    sql`${delivery} where ${delivery.pullId} = target.id and ${delivery.labeling} is not null`,
    [delivery.id],
  ),
};

const selectHistory = defineQuery((db, { pullId }: PullKey) =>
  db.select(HISTORY_FIELDS).from(sql`(select ${pullId}::bigint as id) target`),
);

/** Loads the history of `pullId` in a single statement, because every sync loads the history at least twice. */
export async function loadPullHistory(db: Db, pullId: number): Promise<PullHistory> {
  const [history] = await selectHistory(db, { pullId });
  if (!history) throw new Error(`The history query for pullId ${pullId} returned no row`);
  const { iterations, findings, events, acts, effects, feedbackRows, labelingRows } = history;
  return {
    iterations: iterations.filter(({ kind }) => kind === "review"),
    respondIterations: iterations.filter(({ kind }) => kind === "respond"),
    feedback: feedbackRows,
    labelings: labelingRows.flatMap(({ labeling }) => labeling ?? []),
    findings: findings.map((row) => ({
      ...row,
      events: events.filter(({ findingId }) => findingId === row.id),
    })),
    acts,
    effects,
  };
}
