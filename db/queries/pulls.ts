import { and, eq, inArray, ne, or } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import { pull } from "#/db/schema/index.ts";
import type { PullRow } from "#/lib/domain/records/pull.ts";

export async function insertPull(tx: Tx, values: typeof pull.$inferInsert): Promise<number> {
  const [{ id }] = (await tx.insert(pull).values(values).returning({ id: pull.id })) as [{ id: number }];
  return id;
}

type PullColumns = Partial<Omit<PullRow, "id" | "searchVector">>;

const updatePullRow = defineQuery((db, { id, ...columns }: Placeholders<PullColumns & { id: number }>) =>
  db.update(pull).set(columns).where(eq(pull.id, id)),
);

export async function updatePull(db: Db, id: number, columns: PullColumns): Promise<void> {
  await updatePullRow(db, { ...columns, id });
}

/**
 * Lists the other open pull requests of `repositoryId` that are at one of `heads`, or whose base branch is `baseRef`.
 */
export function listRelatedPulls(
  db: Db,
  { id, repositoryId }: PullRow,
  heads: string[],
  baseRef: string | null,
): Promise<Pick<PullRow, "id" | "number" | "head" | "baseRef" | "check">[]> {
  const isRelated = or(inArray(pull.head, heads), baseRef === null ? undefined : eq(pull.baseRef, baseRef));
  return db
    .select({ id: pull.id, number: pull.number, head: pull.head, baseRef: pull.baseRef, check: pull.check })
    .from(pull)
    .where(and(eq(pull.repositoryId, repositoryId), eq(pull.state, "open"), ne(pull.id, id), isRelated));
}
