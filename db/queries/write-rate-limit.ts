import { eq, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import { writeRateLimit } from "#/db/schema/index.ts";

/** GitHub allows an installation 80 requests a minute that create content. */
export const WRITE_PERMITS_PER_MINUTE = 75;

/** A throttled job must reload from GitHub, so it retries only when this many permits are free. */
const MIN_FREE_PERMITS_FOR_RETRY = 25;

const buildPermitExpirySql = (permitIndex: number) =>
  sql`${writeRateLimit.takenAt}[${permitIndex}::int] + interval '1 minute'`;

const upsertPermit = defineQuery((db, { installationId }: Placeholders<{ installationId: number }>) =>
  db
    .insert(writeRateLimit)
    .values({ installationId, takenAt: sql`array[now()]` })
    .onConflictDoUpdate({
      target: writeRateLimit.installationId,
      set: { takenAt: sql`(now() || ${writeRateLimit.takenAt})[1 : ${WRITE_PERMITS_PER_MINUTE}::int]` },
      setWhere: sql`coalesce(${buildPermitExpirySql(WRITE_PERMITS_PER_MINUTE)} <= now(), true)`,
    })
    .returning({ installationId: writeRateLimit.installationId }),
);

/**
 * Acquires a permit from the sliding-window rate limit of `installationId`, which all workers share. Returns null on
 * success, and otherwise the retry time.
 */
export async function acquireWritePermit(db: Db, installationId: number): Promise<Date | null> {
  const acquiredRows = await upsertPermit(db, { installationId });
  if (acquiredRows.length > 0) return null;

  const retryAtSql = buildPermitExpirySql(WRITE_PERMITS_PER_MINUTE - MIN_FREE_PERMITS_FOR_RETRY + 1);
  const [retryDelay] = await db
    .select({ delaySeconds: sql`extract(epoch from ${retryAtSql} - now())`.mapWith(Number) })
    .from(writeRateLimit)
    .where(eq(writeRateLimit.installationId, installationId));
  return new Date(Date.now() + (retryDelay?.delaySeconds ?? 0) * 1000);
}
