import { eq, inArray, notInArray } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import { defineListQuery, defineQuery, type Placeholders } from "#/db/query-template.ts";
import { account, repository } from "#/db/schema/index.ts";
import type { AccountRow, RepositoryRow } from "#/lib/domain/records/repository.ts";

export type InstalledAccount = Pick<AccountRow, "id" | "login" | "installationId"> &
  Partial<Pick<AccountRow, "suspended" | "permissions">>;

export const listAccountsByIds: (db: Db, ids: number[]) => Promise<AccountRow[]> = defineListQuery(
  (db, ids) => db.select().from(account).where(inArray(account.id, ids)),
);

export async function upsertAccount(db: Db, values: InstalledAccount): Promise<AccountRow> {
  const [row] = await db
    .insert(account)
    .values(values)
    .onConflictDoUpdate({ target: account.id, set: values })
    .returning();
  return row as AccountRow;
}

/** Returns false if `allowlistEntry` is already bound to an account. */
export async function bindAllowlistEntry(db: Db, id: number, allowlistEntry: string): Promise<boolean> {
  if ((await db.$count(account, eq(account.allowlistEntry, allowlistEntry))) > 0) return false;
  await db.update(account).set({ allowlistEntry }).where(eq(account.id, id));
  return true;
}

export async function markOtherAccountsUninstalled(db: Db, installedAccountIds: number[]): Promise<void> {
  await db.update(account).set({ installationId: null }).where(notInArray(account.id, installedAccountIds));
}

export async function findAccount(db: Db, id: number): Promise<AccountRow | undefined> {
  const [row] = await db.select().from(account).where(eq(account.id, id));
  return row;
}

export function listAccounts(db: Db): Promise<AccountRow[]> {
  return db.select().from(account).orderBy(account.login);
}

const selectAccountForUpdate = defineQuery((db, { id }: Placeholders<{ id: number }>) =>
  db.select().from(account).where(eq(account.id, id)).for("no key update"),
);

export async function lockAccount(tx: Tx, id: number): Promise<AccountRow | undefined> {
  const [row] = await selectAccountForUpdate(tx, { id });
  return row;
}

export async function updateAccountLimits(tx: Tx, id: number, limits: AccountRow["limits"]): Promise<void> {
  await tx.update(account).set({ limits }).where(eq(account.id, id));
}

export async function findRepositoryWithAccount(
  db: Db,
  id: number,
): Promise<{ repository: RepositoryRow; account: AccountRow } | undefined> {
  const [row] = await db
    .select({ repository, account })
    .from(repository)
    .innerJoin(account, eq(account.id, repository.accountId))
    .where(eq(repository.id, id));
  return row;
}

/**
 * Lists every repository with its account. It takes no `RepositoryScope`, because scopes are computed from its result.
 */
export function listRepositoriesWithAccounts(
  db: Db,
): Promise<(Pick<RepositoryRow, "id" | "removedAt"> & { account: AccountRow })[]> {
  return db
    .select({ id: repository.id, removedAt: repository.removedAt, account })
    .from(repository)
    .innerJoin(account, eq(account.id, repository.accountId));
}
