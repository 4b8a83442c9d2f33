import { and, asc, eq, type SQL } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { channelAddress } from "#/db/schema/index.ts";
import type { PolicyScope } from "./policy-versions.ts";

type AddressRow = typeof channelAddress.$inferSelect;

export type AddressSummary = Pick<AddressRow, "name" | "hasSecret" | "author" | "storedAt">;

export function listChannelAddresses(db: Db, scope: PolicyScope): Promise<AddressSummary[]> {
  const { name, hasSecret, author, storedAt } = channelAddress;
  return db
    .select({ name, hasSecret, author, storedAt })
    .from(channelAddress)
    .where(buildAddressFilter(scope))
    .orderBy(asc(name));
}

export async function findEncryptedAddress(
  db: Db,
  scope: PolicyScope,
  name: string,
): Promise<string | undefined> {
  const [row] = await db.select().from(channelAddress).where(buildAddressFilter(scope, name));
  return row?.sealed;
}

export async function upsertChannelAddress(
  db: Db,
  { kind, id }: PolicyScope,
  { name, ...columns }: Omit<AddressRow, "scope" | "scopeId">,
): Promise<void> {
  await db
    .insert(channelAddress)
    .values({ scope: kind, scopeId: id, name, ...columns })
    .onConflictDoUpdate({
      target: [channelAddress.scope, channelAddress.scopeId, channelAddress.name],
      set: columns,
    });
}

/** Returns false if `scope` has no address with this `name`. */
export async function deleteChannelAddress(db: Db, scope: PolicyScope, name: string): Promise<boolean> {
  return (await db.delete(channelAddress).where(buildAddressFilter(scope, name)).returning()).length > 0;
}

function buildAddressFilter({ kind, id }: PolicyScope, name?: string): SQL | undefined {
  return and(
    eq(channelAddress.scope, kind),
    eq(channelAddress.scopeId, id),
    name === undefined ? undefined : eq(channelAddress.name, name),
  );
}
