import type { Tx } from "#/db/database.ts";
import { pullAction } from "#/db/schema/index.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";

export async function insertAction(tx: Tx, values: typeof pullAction.$inferInsert): Promise<ActionRow> {
  const [row] = (await tx.insert(pullAction).values(values).returning()) as [ActionRow];
  return row;
}
