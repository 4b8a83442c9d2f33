import type { Tx } from "#/db/database.ts";
import { loadPullHistory } from "#/db/queries/pull-history.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";

/** Returns `pullState` with `pull` and its current history. The caller holds the pull request's lock. */
export async function reloadHistory(tx: Tx, pullState: PullState, pull = pullState.pull): Promise<PullState> {
  return { ...pullState, pull, history: await loadPullHistory(tx, pull.id) };
}
