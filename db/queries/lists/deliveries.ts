import { and, eq, inArray, isNull, or, sql } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { delivery, iteration, pull, repository } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { StageFailure } from "#/lib/domain/report/report.ts";
import type { PageRequest } from "./keyset.ts";
import { createKeyset } from "./keyset.ts";
import { iterationFailures } from "./pull-status.ts";
import type { PullRef, RepositoryRef } from "./references.ts";
import { PULL_REF, REPOSITORY_REF } from "./references.ts";
import { buildScopeFilter } from "./scope.ts";

type ListedDelivery = Pick<
  typeof delivery.$inferSelect,
  "id" | "guid" | "event" | "action" | "outcome" | "receivedAt"
> & {
  status: "pending" | "acted" | "passed" | "failed";
  sender: string | null;
  /** Whether the delivery started the latest iteration of its pull request. */
  isLatestStart: boolean | null;
  /** The failures of the iteration that the delivery started. */
  failures: StageFailure[];
  repository: RepositoryRef | null;
  pull: PullRef | null;
  cursor: string;
};

const STATUS_BY_OUTCOME_CODE = {
  acted: "acted",
  unchanged: "passed",
  ignored: "passed",
  own_event: "passed",
  failed: "failed",
} as const;
const hasFailed = eq(delivery.outcomeCode, "failed");

export async function listDeliveries(
  db: Db,
  scope: RepositoryScope,
  query: PageRequest & { pullId?: number; withRoutine?: boolean }, // `withRoutine` includes own and ignored CI events.
): Promise<ListedDelivery[]> {
  const { id, guid, event, action, outcome, outcomeCode, receivedAt } = delivery;
  const { cursor, selectPage } = createKeyset(id, receivedAt);
  const sender = sql<string | null>`${delivery.payload} #>> '{sender,login}'`;
  const isLatestStart = sql<
    boolean | null
  >`${delivery.iterationNumber} = (select max(number) from ${iteration} latest where latest.pull_id = ${delivery.pullId})`;
  const isRoutine = or(
    eq(outcomeCode, "own_event"),
    and(inArray(delivery.event, ["check_run", "check_suite", "status"]), eq(outcomeCode, "ignored")),
  );
  const rows = await selectPage(
    db
      .select({
        id,
        guid,
        event,
        action,
        outcome,
        outcomeCode,
        receivedAt,
        sender,
        isLatestStart,
        failures: iterationFailures,
        repository: REPOSITORY_REF,
        pull: PULL_REF,
        cursor,
      })
      .from(delivery)
      .leftJoin(repository, eq(repository.id, delivery.repositoryId))
      .leftJoin(pull, eq(pull.id, delivery.pullId))
      .leftJoin(
        iteration,
        and(eq(iteration.pullId, delivery.pullId), eq(iteration.number, delivery.iterationNumber)),
      )
      .$dynamic(),
    query,
    or(
      buildScopeFilter(scope, delivery.repositoryId),
      scope.includesInstance ? isNull(repository.id) : undefined,
    ),
    query.pullId ? eq(delivery.pullId, query.pullId) : undefined,
    query.withRoutine ? undefined : sql`${isRoutine} is not true`,
  );
  return rows.map(({ outcomeCode, ...row }) => ({
    ...row,
    status: outcomeCode ? STATUS_BY_OUTCOME_CODE[outcomeCode] : "pending",
  }));
}

/** Clears the outcome of the failed delivery `id`, so that it is pending again. Returns whether a row was updated. */
export async function resetFailedDelivery(tx: Tx, pullId: number, id: number): Promise<boolean> {
  const rows = await tx
    .update(delivery)
    .set({ outcome: null, outcomeCode: null })
    .where(and(eq(delivery.id, id), eq(delivery.pullId, pullId), hasFailed))
    .returning({ id: delivery.id });
  return rows.length > 0;
}
