import type { Db } from "#/db/database.ts";
import { bindAllowlistEntry, type InstalledAccount, upsertAccount } from "#/db/queries/accounts.ts";
import { upsertRepository } from "#/db/queries/repositories.ts";
import type { ListedRepository } from "#/lib/adapters/github/listings.ts";
import type { AccountRow, RepositoryRow } from "#/lib/domain/records/repository.ts";
import { handleRepositoryTransfer } from "./transfer.ts";

export type Allowlist = { ownerId: number | null; names: string[] };

export function isAccountAllowed({ id, allowlistEntry }: AccountRow, { ownerId, names }: Allowlist): boolean {
  return (
    id === ownerId ||
    names.includes(String(id)) ||
    (allowlistEntry !== null && names.includes(allowlistEntry))
  );
}

export function describeDisallowedAccount({ login }: AccountRow): string {
  return `the account ${login} is not one that this instance's owner has allowed`;
}

/** Returns the reason why the account in `row` is blocked, or null if it is allowed, installed and not suspended. */
export function getAccountBlockReason(row: AccountRow, allowlist: Allowlist): string | null {
  if (!isAccountAllowed(row, allowlist)) return describeDisallowedAccount(row);
  if (row.installationId === null) return "the App is not installed";
  return row.suspended ? "the installation is suspended" : null;
}

/** Upserts `listedAccount`. An allowlisted login is bound to the first account id that uses it. */
export async function recordAccount(
  db: Db,
  listedAccount: InstalledAccount,
  allowlist: Allowlist,
): Promise<AccountRow> {
  const row = await upsertAccount(db, listedAccount);
  const lowercaseLogin = row.login.toLowerCase();
  if (isAccountAllowed(row, allowlist) || !allowlist.names.includes(lowercaseLogin)) return row;
  return (await bindAllowlistEntry(db, row.id, lowercaseLogin))
    ? { ...row, allowlistEntry: lowercaseLogin }
    : row;
}

/** Upserts `listedRepository` by id, which is stable across a rename or a transfer. */
export async function recordRepository(
  db: Db,
  listedRepository: ListedRepository & { accountId: number },
  now: Date,
): Promise<RepositoryRow> {
  await handleRepositoryTransfer(db, listedRepository.id, listedRepository.accountId, now);
  return upsertRepository(db, listedRepository, now);
}
