import type { Db } from "#/db/database.ts";
import { failPendingNotifications } from "#/db/queries/notifications.ts";
import { moveOpenPullsToBacklog } from "#/db/queries/pull-discovery.ts";
import { deleteRepositoryPolicyAndAddresses, moveRepository } from "#/db/queries/repositories.ts";
import { stopPulls } from "#/db/queries/stop-pulls.ts";

const TRANSFER_REASON = "the repository was transferred";

/**
 * Resets repository `repositoryId` if it now belongs to a different `accountId`. Reviews and lessons are retained. The
 * previous owner's configuration (policy, connection state and channel addresses) is deleted.
 */
export async function handleRepositoryTransfer(
  db: Db,
  repositoryId: number,
  accountId: number,
  now: Date,
): Promise<void> {
  await db.transaction(async (tx) => {
    if (!(await moveRepository(tx, repositoryId, accountId, now))) return;
    await stopPulls(tx, { repositoryId }, TRANSFER_REASON, now);
    await deleteRepositoryPolicyAndAddresses(tx, repositoryId);
    await failPendingNotifications(tx, repositoryId, `Not sent, because ${TRANSFER_REASON}.`);
    // The forced sync discards results that depend on the previous owner's policy.
    await moveOpenPullsToBacklog(tx, repositoryId);
  });
}
