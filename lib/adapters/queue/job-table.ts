import { and, eq, inArray, lte, notInArray, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { integer, jsonb, pgSchema, text, timestamp, uuid } from "drizzle-orm/pg-core";
import { type Db as BossDb, fromDrizzle, type PgBoss } from "pg-boss";
import type { Db } from "#/db/database.ts";
import { publishMessage } from "#/db/pubsub.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import type { EnqueueOptions, QueueName } from "./jobs.ts";

/** The Postgres notification channel. Each payload is the name of a queue that has a new job. */
export const JOB_NOTIFICATION_CHANNEL = "tribunal_jobs";

/** The stored payload of a job. `failures` is a count, and timestamps are in epoch milliseconds. */
export type JobData = {
  failures: number;
  failingSince?: number;
  failedAt?: number;
  error?: string;
  /** The crash count. See crashes.ts. */
  crashes?: number;
};

/** A subset of pg-boss's job table, for queries that its API does not support. */
export const job = pgSchema("pgboss").table("job", {
  id: uuid(),
  name: text(),
  state: text(),
  singletonKey: text(),
  startAfter: timestamp({ withTimezone: true }),
  heartbeatOn: timestamp({ withTimezone: true }),
  heartbeatSeconds: integer(),
  data: jsonb().$type<JobData>(),
});

/** Lets a pg-boss call join a transaction. It reads the results of both drivers, which `Db` leaves untyped. */
export function toBossDb(tx: Db): BossDb {
  return fromDrizzle(tx as Parameters<typeof fromDrizzle>[0], sql);
}

/** Ensures that a job for each of `keys` starts after `tx` commits, and is due no later than `dueAt`. */
export async function enqueueJobs(
  boss: PgBoss,
  tx: Db,
  queue: QueueName,
  keys: number[],
  { dueAt, groupId, data }: EnqueueOptions & { data?: JobData } = {},
): Promise<void> {
  if (keys.length === 0) return;
  let remainingKeys = [...new Set(keys.map(String))];
  const notifySql = publishMessage(JOB_NOTIFICATION_CHANNEL, queue);

  // The update also locks the rows, so no worker starts them before the caller's writes are visible.
  const updateWaitingJobs = async (): Promise<boolean> => {
    const updatedRows = await tx
      .update(job)
      .set({
        startAfter: sql`least(${job.startAfter}, ${dueAt ? dueAt.toISOString() : sql`now()`})`,
        data,
      })
      .where(and(eq(job.name, queue), eq(job.state, "created"), inArray(job.singletonKey, remainingKeys)))
      .returning({ key: job.singletonKey, notifyResult: notifySql });
    remainingKeys = remainingKeys.filter((key) => updatedRows.every((row) => row.key !== key));
    return remainingKeys.length === 0;
  };
  const insertWaitingJobs = async (): Promise<boolean> => {
    const jobs = remainingKeys.map((singletonKey) => ({
      singletonKey,
      data: data ?? { failures: 0 },
      startAfter: dueAt,
      ...(groupId !== undefined && { group: { id: String(groupId) } }),
    }));
    const ids = await boss.insert(queue, jobs, { db: toBossDb(tx), returnId: true });
    await tx.execute(sql`select ${notifySql}`);
    return ids?.length === remainingKeys.length;
  };

  // The update and the insert both fail only if another transaction added a waiting job in between.
  let isWaiting = false;
  while (!isWaiting) isWaiting = (await updateWaitingJobs()) || (await insertWaitingJobs());
}

/** Builds the SQL condition that `queue` has no job for `key` that is waiting or running. */
export function buildNoLiveJobFilter(queue: QueueName, key: SQLWrapper): SQL {
  const isLive = and(eq(job.name, queue), sql`${job.state} <= 'active'`);
  return sql`not exists (select from ${job} where ${isLive} and ${job.singletonKey} = ${key}::text)`;
}

/** `now()` precedes the snapshot, so a job requeued in between would not count as due. */
const IS_DUE = and(sql`${job.state} < 'active'`, lte(job.startAfter, sql`clock_timestamp()`));
const IS_RUNNING = sql`${job.state} = 'active'`;

const selectRunningOrDueJob = defineQuery((db) =>
  db.select({ id: job.id }).from(job).where(or(IS_RUNNING, IS_DUE)).limit(1),
);

export async function isIdle(db: Db): Promise<boolean> {
  return (await selectRunningOrDueJob(db, {})).length === 0;
}

const selectStartableJob = defineQuery((db, { queue }: Placeholders<{ queue: QueueName }>) => {
  const runningKeys = db
    .select({ key: job.singletonKey })
    .from(job)
    .where(and(eq(job.name, queue), IS_RUNNING));
  return db
    .select({ id: job.id })
    .from(job)
    .where(and(eq(job.name, queue), IS_DUE, notInArray(job.singletonKey, runningKeys)))
    .limit(1);
});

/**
 * Returns whether `queue` has a due job whose key is not running. Most of pg-boss's fetches would find none, and
 * Postgres must plan each of them, which costs far more than this prepared query.
 */
export async function hasStartableJob(db: Db, queue: QueueName): Promise<boolean> {
  return (await selectStartableJob(db, { queue })).length > 0;
}
