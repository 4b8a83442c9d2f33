import type { Tx } from "#/db/database.ts";
import { insertIteration } from "#/db/queries/iterations.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { IterationRow, IterationTriggers } from "#/lib/domain/records/iteration.ts";
import { buildInputSnapshot } from "#/lib/workflows/sync/iteration-changes.ts";

export const IMPORT_REASON =
  "GitHub had posts that the database did not, as after a restore. They were imported";
export const IMPORT_TRIGGERS: IterationTriggers = {
  trigger: "change",
  full: false,
  requests: [],
  messages: [],
  asks: [],
};

type ImportIteration = Pick<IterationRow, "number" | "kind" | "status"> &
  Partial<Pick<IterationRow, "reason" | "head" | "commits">> & { triggers?: Partial<IterationTriggers> };

/** Inserts an iteration that has already ended, and that only records what was imported. */
export async function insertImportIteration(
  tx: Tx,
  pullState: PullState,
  { triggers, ...columns }: ImportIteration,
): Promise<number> {
  const { pull, snapshot, policy, now } = pullState;
  return insertIteration(tx, {
    pullId: pull.id,
    head: snapshot.head,
    baseRef: snapshot.baseRef,
    baseKey: snapshot.baseKey,
    policy,
    dueAt: now,
    endedAt: now,
    ...columns,
    ...(await maskStrings({
      triggers: { ...IMPORT_TRIGGERS, ...triggers },
      inputSnapshot: buildInputSnapshot(pullState, IMPORT_TRIGGERS),
    })),
  });
}
