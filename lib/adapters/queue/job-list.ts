import { and, desc, eq, inArray, isNull, or, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import type { PullRef, RepositoryRef } from "#/db/queries/lists/references.ts";
import { PULL_REF, REPOSITORY_REF } from "#/db/queries/lists/references.ts";
import { buildScopeFilter } from "#/db/queries/lists/scope.ts";
import { notification, pull, repository } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import { job } from "./job-table.ts";
import { QUEUE_NAMES, type QueueName } from "./jobs.ts";

const PULL_KEYED_QUEUES: QueueName[] = ["sync", "iterate", "probe", "explain"];

const jobKey = sql`${job.singletonKey}::bigint`;
const failureCount = sql<number>`(${job.data} ->> 'failures')::int`;
const pullIdOfJob = sql`case
  when ${inArray(job.name, PULL_KEYED_QUEUES)} then ${jobKey}
  when ${job.name} = 'notify' then (select pull_id from ${notification} where ${notification.id} = ${jobKey})
end`;

/** `failures` is the job's failure count, under its name in the API. */
export type ListedJob = {
  id: string;
  queue: QueueName;
  key: string | null;
  state: string | null;
  failures: number;
  error: string | null;
  dueAt: Date | null;
  repository: RepositoryRef | null;
  pull: PullRef | null;
  /** The number of matching jobs, regardless of `maxJobCount`. */
  totalJobCount: number;
};

/** Lists up to `maxJobCount` waiting and running jobs in `scope`, with failed jobs first. */
export function listJobs(db: Db, scope: RepositoryScope, maxJobCount: number): Promise<ListedJob[]> {
  return db
    .select({
      id: sql<string>`${job.id}`,
      queue: sql<QueueName>`${job.name}`,
      key: job.singletonKey,
      state: job.state,
      failures: failureCount,
      error: sql<string | null>`${job.data} ->> 'error'`,
      dueAt: job.startAfter,
      repository: REPOSITORY_REF,
      pull: PULL_REF,
      totalJobCount: sql`count(*) over ()`.mapWith(Number),
    })
    .from(job)
    .leftJoin(pull, eq(pull.id, pullIdOfJob))
    .leftJoin(repository, eq(repository.id, pull.repositoryId))
    .where(
      and(
        inArray(job.name, [...QUEUE_NAMES]),
        sql`${job.state} <= 'active'`,
        or(buildScopeFilter(scope, pull.repositoryId), scope.includesInstance ? isNull(pull.id) : undefined),
      ),
    )
    .orderBy(desc(sql`${failureCount} > 0`), job.startAfter)
    .limit(maxJobCount);
}

/** Makes the failed jobs of `pullId` due now, or all failed jobs if it is omitted. Returns whether any matched. */
export async function makeFailedJobsDue(db: Db, pullId?: number): Promise<boolean> {
  const rows = await db
    .update(job)
    .set({ startAfter: sql`now()` })
    .where(and(sql`${failureCount} > 0`, pullId === undefined ? undefined : eq(pullIdOfJob, pullId)))
    .returning({ id: job.id });
  return rows.length > 0;
}
