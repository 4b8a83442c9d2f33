import { and, eq, inArray, isNull, lt, or, sql } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import { effect, longText } from "#/db/schema/index.ts";
import type { EffectRow, EffectStatus } from "#/lib/domain/records/effect.ts";

type PlannedColumns = Pick<EffectRow, "pullId" | "key" | "status" | "write" | "reviewMetadata">;
type UpsertValues = PlannedColumns & { expectedStatus?: EffectStatus };

const upsertEffectRow = defineQuery(
  (db, { pullId, key, expectedStatus, ...columns }: Placeholders<UpsertValues>) =>
    db
      .insert(effect)
      .values({ ...columns, key, pullId })
      .onConflictDoUpdate({
        target: [effect.pullId, effect.key],
        set: columns,
        setWhere: expectedStatus && eq(effect.status, expectedStatus),
      })
      .returning(),
);

/** With `expectedStatus`, a stored row is updated only if it still has that status. Returns undefined otherwise. */
export async function upsertEffect(
  tx: Tx,
  columns: PlannedColumns,
  expectedStatus?: EffectStatus,
): Promise<EffectRow | undefined> {
  const [row] = await upsertEffectRow(tx, { ...columns, expectedStatus });
  return row;
}

export async function upsertSentEffect(
  tx: Tx,
  values: Omit<typeof effect.$inferInsert, "status">,
): Promise<void> {
  const sentColumns = { ...values, status: "sent" } as const;
  await tx
    .insert(effect)
    .values(sentColumns)
    .onConflictDoUpdate({ target: [effect.pullId, effect.key], set: sentColumns });
}

export async function updateEffects(db: Db, ids: number[], columns: Partial<EffectRow>): Promise<void> {
  if (ids.length > 0) await db.update(effect).set(columns).where(inArray(effect.id, ids));
}

type ClaimValues = Pick<EffectRow, "id" | "write" | "githubId"> & { claimedAt: Date; expiredBefore: Date };

const updateUnclaimedRow = defineQuery(
  (db, { id, write, githubId, claimedAt, expiredBefore }: Placeholders<ClaimValues>) => {
    const isUnclaimed = or(
      isNull(effect.claimedAt),
      lt(effect.claimedAt, sql.param(expiredBefore, effect.claimedAt)),
    );
    const isUnchanged = and(
      eq(effect.write, sql.param(write, effect.write)),
      githubId === null ? isNull(effect.githubId) : eq(effect.githubId, githubId),
    );
    return db
      .update(effect)
      .set({ claimedAt })
      .where(and(eq(effect.id, id), eq(effect.status, "pending"), isUnclaimed, isUnchanged))
      .returning({ id: effect.id });
  },
);

/**
 * Returns false if the effect is not pending, if `claimedAt` is at or after `expiredBefore`, or if another worker has
 * changed its `write` or `githubId`.
 */
export async function claimEffect(
  db: Db,
  { id, write, githubId }: EffectRow,
  claimedAt: Date,
  expiredBefore: Date,
): Promise<boolean> {
  const rows = await updateUnclaimedRow(db, { id, write, githubId, claimedAt, expiredBefore });
  return rows.length > 0;
}

type ClaimedUpdateValues = Partial<EffectRow> & { id: number; expectedClaimedAt: Date };

const updateClaimedRow = defineQuery(
  (db, { id, expectedClaimedAt, ...columns }: Placeholders<ClaimedUpdateValues>) =>
    db
      .update(effect)
      .set(columns)
      .where(and(eq(effect.id, id), eq(effect.claimedAt, sql.param(expectedClaimedAt, effect.claimedAt))))
      .returning({ id: effect.id }),
);

/** A compare-and-swap: returns false, and changes nothing, unless the row's `claimedAt` is `expectedClaimedAt`. */
export async function updateClaimedEffect(
  db: Db,
  id: number,
  expectedClaimedAt: Date,
  columns: Partial<EffectRow>,
): Promise<boolean> {
  const rows = await updateClaimedRow(db, { ...columns, id, expectedClaimedAt });
  return rows.length > 0;
}

export async function insertLongText(tx: Tx, values: typeof longText.$inferInsert): Promise<void> {
  await tx.insert(longText).values(values).onConflictDoNothing();
}

export async function hasPendingEffect(db: Db, pullId: number): Promise<boolean> {
  return (await db.$count(effect, and(eq(effect.pullId, pullId), eq(effect.status, "pending")))) > 0;
}
