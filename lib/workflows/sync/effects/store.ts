import type { Tx } from "#/db/database.ts";
import { insertLongText, updateEffects, upsertEffect } from "#/db/queries/effects.ts";
import type { EffectPlan } from "#/lib/domain/desired-state/plan-effects.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";

/** Stores `upserts`, marks `staleIds` as stale, and returns the effects that are due, in sending order. */
export async function storeEffects(
  tx: Tx,
  pullId: number,
  { upserts, staleIds }: EffectPlan,
): Promise<EffectRow[]> {
  const dueEffects: EffectRow[] = [];
  for (const { longTexts, expectedStatus, ...effectColumns } of upserts) {
    for (const text of longTexts) await insertLongText(tx, { ...text, pullId });
    const row = await upsertEffect(tx, { ...effectColumns, pullId }, expectedStatus);
    if (row?.status === "pending") dueEffects.push(row);
  }
  await updateEffects(tx, staleIds, { status: "stale" });
  return dueEffects;
}
