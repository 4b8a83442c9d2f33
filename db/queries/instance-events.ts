import type { Db } from "#/db/database.ts";
import { instanceEvent } from "#/db/schema/index.ts";

/** `db` must be the transaction that makes the described changes. */
export async function recordInstanceEvents(db: Db, actor: string, descriptions: string[]): Promise<void> {
  if (descriptions.length > 0)
    await db.insert(instanceEvent).values(descriptions.map((description) => ({ actor, description })));
}
