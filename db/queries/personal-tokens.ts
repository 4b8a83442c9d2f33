import { and, desc, eq } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { personalToken } from "#/db/schema/index.ts";

export type PersonalTokenRow = typeof personalToken.$inferSelect;

export function listPersonalTokens(db: Db, userId: number): Promise<PersonalTokenRow[]> {
  return db
    .select()
    .from(personalToken)
    .where(eq(personalToken.personId, userId))
    .orderBy(desc(personalToken.id));
}

export async function insertPersonalToken(
  db: Db,
  values: typeof personalToken.$inferInsert,
): Promise<PersonalTokenRow> {
  const [row] = await db.insert(personalToken).values(values).returning();
  return row as PersonalTokenRow;
}

export async function deletePersonalToken(
  db: Db,
  userId: number,
  id: number,
): Promise<PersonalTokenRow | undefined> {
  const [row] = await db
    .delete(personalToken)
    .where(and(eq(personalToken.id, id), eq(personalToken.personId, userId)))
    .returning();
  return row;
}
