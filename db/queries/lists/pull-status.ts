import { and, eq, inArray, or, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { isFinishedReview } from "#/db/queries/iterations.ts";
import { effect, iteration, pull, pullAction } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { StageFailure } from "#/lib/domain/report/report.ts";
import { isListed } from "./pulls.ts";
import { buildScopeFilter } from "./scope.ts";

export type FinishedReview = Pick<IterationRow, "pullId" | "head" | "status"> & { failures: StageFailure[] };

export const iterationFailures = sql<StageFailure[]>`coalesce(${iteration.outcome} -> 'failures', '[]')`;

/** The ids of the pull requests with an iteration that waits for quota. */
export const waitingPullIds = sql`select pull_id from ${iteration} where status = 'waiting'`;

/**
 * Status inputs from other tables, for a query that joins `pull`. `+ 0` prevents a backward scan of the primary key,
 * which would read the rows of all pull requests.
 */
export const STATUS_FLAGS = {
  /** Whether the latest `pause` or `resume` action is `pause`. */
  isPaused: sql<boolean>`(
    select ${pullAction.kind} = 'pause' from ${pullAction}
    where ${pullAction.pullId} = ${pull.id} and ${pullAction.kind} in ('pause', 'resume')
    order by ${pullAction.id} + 0 desc limit 1
  ) is true`,
  /** Whether the latest review with a decision is for the current head and was rejected. */
  isRejected: sql<boolean>`(
    select ${effect.status} = 'rejected' and ${effect.write} ->> 'head' = ${pull.head} from ${effect}
    where ${effect.pullId} = ${pull.id} and ${effect.status} <> 'stale'
      and ${effect.reviewMetadata} ->> 'decision' is not null
    order by ${effect.id} + 0 desc limit 1
  ) is true`,
  /** Whether a review has ended since the last sync. */
  hasUnsyncedReview: sql<boolean>`((
    select max(${iteration.endedAt}) from ${iteration}
    where ${iteration.pullId} = ${pull.id} and ${iteration.kind} = 'review'
      and ${iteration.status} in ('complete', 'incomplete')
  ) > ${pull.syncedAt}) is true`,
};

/** Returns the finished reviews of `pullIds`, oldest first. */
export async function listFinishedReviews(db: Db, pullIds: number[]): Promise<FinishedReview[]> {
  if (pullIds.length === 0) return [];
  const { pullId, head, status } = iteration;
  return db
    .select({ pullId, head, status, failures: iterationFailures })
    .from(iteration)
    .where(and(inArray(pullId, pullIds), isFinishedReview))
    .orderBy(iteration.number);
}

/**
 * Lists, for each repository in `scope`, its newest `maxPullCount` open pull requests that are incomplete or wait for
 * quota.
 */
export async function listStoppedPullIds(
  db: Db,
  scope: RepositoryScope,
  maxPullCount: number,
): Promise<number[]> {
  const rank = sql`row_number() over (partition by ${pull.repositoryId} order by ${pull.updatedAt} desc)`;
  const rankedPulls = db
    .select({ id: pull.id, rank: rank.as("rank") })
    .from(pull)
    .where(
      and(
        eq(pull.state, "open"),
        isListed,
        buildScopeFilter(scope, pull.repositoryId),
        or(eq(pull.verdict, "INCOMPLETE"), sql`${pull.id} = any(array(${waitingPullIds}))`),
      ),
    )
    .as("ranked");
  const rows = await db
    .select({ id: rankedPulls.id })
    .from(rankedPulls)
    .where(sql`${rankedPulls.rank} <= ${maxPullCount}`);
  return rows.map(({ id }) => id);
}
