import { and, type Column, desc, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { defineQuery, type Placeholders } from "#/db/query-template.ts";
import { account, policyVersion } from "#/db/schema/index.ts";
import type { PolicyLayers } from "#/lib/domain/policy/layers.ts";
import type { AccountRow, RepositoryRow } from "#/lib/domain/records/repository.ts";
import { buildAnyOfIdsSql } from "./any-of-ids.ts";

type RepositoryKey = Pick<RepositoryRow, "id" | "accountId">;
type AccountLayerColumns = Pick<AccountRow, "limits"> & {
  body: typeof policyVersion.$inferSelect.body | null;
};

const selectLayers = defineQuery((db, { id, accountId }: Placeholders<RepositoryKey>) => {
  const accountVersion = selectNewestVersion(db, "account", accountId).as("account_version");
  const repositoryVersion = selectNewestVersion(db, "repository", id).as("repository_version");
  return db
    .select({ limits: account.limits, body: accountVersion.body, repositoryBody: repositoryVersion.body })
    .from(account)
    .leftJoin(accountVersion, sql`true`)
    .leftJoin(repositoryVersion, sql`true`)
    .where(eq(account.id, accountId));
});

export async function loadStoredLayers(db: Db, { id, accountId }: RepositoryKey): Promise<PolicyLayers> {
  const [row] = await selectLayers(db, { id, accountId });
  if (!row) return {};
  return { ...toAccountLayer(row), ...(row.repositoryBody && { repository: row.repositoryBody }) };
}

export async function loadStoredAccountLayers(
  db: Db,
  accountIds: number[],
): Promise<Map<number, PolicyLayers>> {
  const version = selectNewestVersion(db, "account", account.id).as("version");
  const rows = await db
    .select({ id: account.id, limits: account.limits, body: version.body })
    .from(account)
    .leftJoinLateral(version, sql`true`)
    .where(eq(account.id, buildAnyOfIdsSql(accountIds)));
  return new Map(rows.map((row) => [row.id, toAccountLayer(row)]));
}

/** An account's layer is its newest policy version, with the limits that the instance's owner has set. */
function toAccountLayer({ body, limits }: AccountLayerColumns): PolicyLayers {
  return { account: { ...body, ...limits } };
}

function selectNewestVersion(db: Db, scope: "account" | "repository", scopeId: SQL | Column) {
  return db
    .select({ body: policyVersion.body })
    .from(policyVersion)
    .where(and(eq(policyVersion.scope, scope), eq(policyVersion.scopeId, scopeId)))
    .orderBy(desc(policyVersion.id))
    .limit(1);
}
