import { eq, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { account } from "#/db/schema/index.ts";

export async function extendRateLimit(db: Db, accountId: number, rateLimitEndsAt: Date): Promise<void> {
  await db
    .update(account)
    .set({ rateLimitedUntil: sql`greatest(${account.rateLimitedUntil}, ${rateLimitEndsAt.toISOString()})` })
    .where(eq(account.id, accountId));
}
