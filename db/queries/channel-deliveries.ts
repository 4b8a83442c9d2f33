import { and, desc, eq, gt, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { channelAddress, notification, pull, repository } from "#/db/schema/index.ts";
import type { PolicyScope } from "./policy-versions.ts";

export type LastDelivery = { name: string; createdAt: Date; error: string | null };

/** Lists, for each address of `scope`, the newest attempted notification created after the address was stored. */
export function listLastDeliveries(db: Db, { kind, id }: PolicyScope): Promise<LastDelivery[]> {
  const normalizedChannelName = sql`replace(lower(${notification.channel}), '-', '_')`;
  const lastDelivery = db
    .select({ createdAt: notification.createdAt, error: notification.error })
    .from(notification)
    .innerJoin(pull, eq(pull.id, notification.pullId))
    .innerJoin(repository, eq(repository.id, pull.repositoryId))
    .where(
      and(
        eq(kind === "account" ? repository.accountId : repository.id, id),
        eq(notification.layer, kind),
        eq(channelAddress.name, normalizedChannelName),
        gt(notification.createdAt, channelAddress.storedAt),
        gt(notification.attempts, 0),
      ),
    )
    .orderBy(desc(notification.createdAt), desc(notification.id))
    .limit(1)
    .as("last_delivery");
  return db
    .select({ name: channelAddress.name, createdAt: lastDelivery.createdAt, error: lastDelivery.error })
    .from(channelAddress)
    .innerJoinLateral(lastDelivery, sql`true`)
    .where(and(eq(channelAddress.scope, kind), eq(channelAddress.scopeId, id)));
}
