import type { Tx } from "#/db/database.ts";
import { insertAction } from "#/db/queries/actions.ts";
import { updateEffects } from "#/db/queries/effects.ts";
import { updateCommitReplies } from "#/db/queries/feedback.ts";
import { insertFindingEvents, updateFindings } from "#/db/queries/findings.ts";
import {
  deleteIteration,
  insertIteration,
  stopActiveIterations,
  updateIteration,
} from "#/db/queries/iterations.ts";
import { insertProposalIfAbsent } from "#/db/queries/lesson-proposals.ts";
import type { HistoryChange } from "#/lib/domain/pull/history-change.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";

/** Stores `changes` in order, and returns the inserted acts. The caller holds the pull request's lock. */
export async function storeHistoryChanges(
  tx: Tx,
  pullState: PullState,
  changes: HistoryChange[],
): Promise<ActionRow[]> {
  const acts: ActionRow[] = [];
  for (const change of changes) {
    if (change.kind === "insert-act") acts.push(await insertAction(tx, change.values));
    else await storeChange(tx, pullState, change);
  }
  return acts;
}

function storeChange(
  tx: Tx,
  { pull, now }: PullState,
  change: Exclude<HistoryChange, { kind: "insert-act" }>,
): Promise<unknown> {
  switch (change.kind) {
    case "update-effects":
      return updateEffects(tx, change.ids, change.columns);
    case "update-findings":
      return updateFindings(tx, change.ids, change.columns);
    case "insert-finding-events":
      return insertFindingEvents(
        tx,
        change.ids.map((findingId) => ({ ...change.values, findingId })),
      );
    case "insert-iteration":
      return insertIteration(tx, change.values);
    case "delete-iteration":
      return deleteIteration(tx, change.id);
    case "stop-iteration":
      // A pull request has at most one active iteration.
      return stopActiveIterations(tx, [pull.id], change.reason, now);
    case "update-commits":
      return updateIteration(tx, change.id, { commits: change.commits });
    case "update-commit-replies":
      return updateCommitReplies(tx, change.id, change.commitIndex, change.reply);
    case "propose-lesson":
      return insertProposalIfAbsent(tx, change.proposal);
  }
}
