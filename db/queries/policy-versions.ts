import { and, eq, getTableColumns, inArray, isNotNull, or, type SQL, sql } from "drizzle-orm";
import type { Db, Tx } from "#/db/database.ts";
import type { PageRequest } from "#/db/queries/lists/keyset.ts";
import { createKeyset } from "#/db/queries/lists/keyset.ts";
import { account, policyVersion, pull, repository } from "#/db/schema/index.ts";
import { listPullIdsWithOutput } from "./repositories.ts";

export type PolicyScope = { kind: "account" | "repository"; id: number };

/** `id` is unique across all scopes. `number` is 1-based within each scope. */
export type PolicyVersionRow = typeof policyVersion.$inferSelect & {
  number: number;
  restoresNumber: number;
  cursor: string;
};

const versionKeyset = createKeyset(policyVersion.id);

function buildPolicyScopeFilter({ kind, id }: PolicyScope): SQL | undefined {
  return and(eq(policyVersion.scope, kind), eq(policyVersion.scopeId, id));
}

/** Serializes writes to one scope's policy and channel addresses until `tx` ends. */
export async function lockPolicyScope(tx: Tx, { kind, id }: PolicyScope): Promise<void> {
  const table = kind === "account" ? account : repository;
  await tx.select({ id: table.id }).from(table).where(eq(table.id, id)).for("no key update");
}

/** Returns the policy versions of `scope`, newest first. */
export function loadPolicyVersions(
  db: Db,
  scope: PolicyScope,
  { limit: maxRowCount, cursor }: PageRequest,
): Promise<PolicyVersionRow[]> {
  const buildVersionNumberSql = (column: "id" | "restores"): SQL<number> =>
    sql`(select count(*)::int from ${policyVersion} earlier where earlier.scope = ${scope.kind}
      and earlier.scope_id = ${scope.id} and earlier.id <= ${policyVersion}.${sql.identifier(column)})`;
  return db
    .select({
      ...getTableColumns(policyVersion),
      number: buildVersionNumberSql("id"),
      restoresNumber: buildVersionNumberSql("restores"),
      cursor: versionKeyset.cursor,
    })
    .from(policyVersion)
    .where(and(buildPolicyScopeFilter(scope), versionKeyset.buildCursorFilter(cursor)))
    .orderBy(...versionKeyset.order)
    .limit(maxRowCount);
}

export async function findPolicyVersion(
  db: Db,
  scope: PolicyScope,
  id: number,
): Promise<typeof policyVersion.$inferSelect | undefined> {
  const [row] = await db
    .select()
    .from(policyVersion)
    .where(and(buildPolicyScopeFilter(scope), eq(policyVersion.id, id)));
  return row;
}

export async function insertPolicyVersion(
  tx: Tx,
  { kind, id }: PolicyScope,
  values: Pick<typeof policyVersion.$inferInsert, "body" | "author" | "restores">,
): Promise<void> {
  await tx.insert(policyVersion).values({ scope: kind, scopeId: id, ...values });
}

/**
 * Lists the open pull requests of the account or repository `id` whose head has a verdict or awaits CI. Syncing them
 * starts no review.
 */
export function listPullIdsAffectedByPolicy(db: Db, { kind, id }: PolicyScope): Promise<number[]> {
  const repositoryIds = db
    .select({ id: repository.id })
    .from(repository)
    .where(eq(kind === "account" ? repository.accountId : repository.id, id));
  return listPullIdsWithOutput(
    db,
    and(inArray(pull.repositoryId, repositoryIds), or(isNotNull(pull.verdict), eq(pull.isAwaitingCi, true))),
  );
}
