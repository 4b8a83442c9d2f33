import type { Tx } from "#/db/database.ts";
import { listPullReferences, type PullReference, upsertPullReferences } from "#/db/queries/pull-discovery.ts";
import type { IncomingDelivery } from "./payload.ts";

/** Upserts `references`, and returns a function that maps each to its row id. */
export type PullRecorder = (references: PullReference[]) => Promise<(reference: PullReference) => number>;

/**
 * Loads the pull requests of `batch` in one query. Unchanged rows are not written, so a sync's row lock does not
 * block intake.
 */
export async function createPullRecorder(tx: Tx, batch: IncomingDelivery[]): Promise<PullRecorder> {
  const keys = batch.flatMap(({ payload: { repository, pull_request, issue } }) => {
    const number = (pull_request ?? issue)?.number;
    return repository && number ? { repositoryId: repository.id, number } : [];
  });
  const rowsByPullKey = new Map((await listPullReferences(tx, keys)).map((row) => [getPullKey(row), row]));
  return async (references) => {
    const changedReferencesByPullKey = new Map<string, PullReference>();
    for (const reference of references) {
      const existingReference =
        changedReferencesByPullKey.get(getPullKey(reference)) ?? rowsByPullKey.get(getPullKey(reference));
      if (!existingReference || (reference.isAutoReviewable && !existingReference.isAutoReviewable))
        changedReferencesByPullKey.set(getPullKey(reference), reference);
    }
    for (const row of await upsertPullReferences(tx, [...changedReferencesByPullKey.values()]))
      rowsByPullKey.set(getPullKey(row), row);
    return (reference) => rowsByPullKey.get(getPullKey(reference))?.id as number;
  };
}

function getPullKey({ repositoryId, number }: PullReference): string {
  return `${repositoryId}#${number}`;
}
