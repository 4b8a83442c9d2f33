import type { SQLWrapper } from "drizzle-orm";
import { and, eq, inArray, ne, notLike, or, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import {
  account,
  connectionEvent,
  instanceEvent,
  lesson,
  lessonEvent,
  policyVersion,
  pull,
  pullAction,
  repository,
} from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { PolicyValues } from "#/lib/domain/policy/edit.ts";
import type { ActionKind, ActionRow } from "#/lib/domain/records/pull.ts";
import type { Keyset, PageRequest } from "./keyset.ts";
import { createKeyset } from "./keyset.ts";
import type { PullRef, RepositoryRef } from "./references.ts";
import { PULL_REF, REPOSITORY_REF } from "./references.ts";
import { buildAccountScopeFilter, buildScopeFilter } from "./scope.ts";

export type AuditQuery = PageRequest & { actor?: string };

type AuditTable = Record<"id" | "createdAt" | "actor", SQLWrapper>;
type AuditRow<Event, References = { repository: RepositoryRef }> = References & {
  event: Event;
  cursor: string;
};
type PolicyReferences = {
  previousBody: PolicyValues | null;
  account: { id: number; login: string } | null;
  repository: RepositoryRef | null;
};

/** Pages `table` newest first, and filters it by `query.actor`. */
function createAuditKeyset(table: AuditTable, { actor }: AuditQuery): Keyset {
  const keyset = createKeyset(table.id, table.createdAt);
  const actorFilter = actor ? sql`lower(${table.actor}) = lower(${actor})` : undefined;
  return {
    ...keyset,
    selectPage: (query, page, ...filters) => keyset.selectPage(query, page, actorFilter, ...filters),
  };
}

export function listAuditActions(
  db: Db,
  scope: RepositoryScope,
  query: AuditQuery & { kinds?: ActionKind[] },
): Promise<AuditRow<ActionRow, { repository: RepositoryRef; pull: PullRef }>[]> {
  const { cursor, selectPage } = createAuditKeyset(pullAction, query);
  return selectPage(
    db
      .select({ event: pullAction, repository: REPOSITORY_REF, pull: PULL_REF, cursor })
      .from(pullAction)
      .innerJoin(pull, eq(pull.id, pullAction.pullId))
      .innerJoin(repository, eq(repository.id, pull.repositoryId))
      .$dynamic(),
    query,
    buildScopeFilter(scope, pull.repositoryId),
    // Approvals by bots, including this App, would outnumber the actions of users.
    or(ne(pullAction.kind, "approve"), notLike(pullAction.actor, "%[bot]")),
    query.kinds && inArray(pullAction.kind, query.kinds),
  );
}

/** Omits `proposed` events, because `listAuditActions` returns the action that proposed the lesson. */
export function listAuditLessonEvents(
  db: Db,
  scope: RepositoryScope,
  query: AuditQuery,
): Promise<AuditRow<typeof lessonEvent.$inferSelect, Omit<PolicyReferences, "previousBody">>[]> {
  const { cursor, selectPage } = createAuditKeyset(lessonEvent, query);
  return selectPage(
    db
      .select({
        event: lessonEvent,
        account: { id: account.id, login: account.login },
        repository: REPOSITORY_REF,
        cursor,
      })
      .from(lessonEvent)
      .innerJoin(lesson, eq(lesson.id, lessonEvent.lessonId))
      .leftJoin(repository, eq(repository.id, lesson.repositoryId))
      .leftJoin(account, eq(account.id, lesson.accountId))
      .$dynamic(),
    query,
    or(buildScopeFilter(scope, lesson.repositoryId), buildAccountScopeFilter(scope, lesson.accountId)),
    ne(lessonEvent.kind, "proposed"),
  );
}

/** Includes the versions of each account that has a repository in `scope`, because that repository inherits them. */
export function listAuditPolicyVersions(
  db: Db,
  scope: RepositoryScope,
  query: AuditQuery,
): Promise<AuditRow<typeof policyVersion.$inferSelect, PolicyReferences>[]> {
  const { id, createdAt, author, scope: scopeKind, scopeId } = policyVersion;
  const { cursor, selectPage } = createAuditKeyset({ id, createdAt, actor: author }, query);
  const previousBody = sql<PolicyValues | null>`(select body from ${policyVersion} earlier
    where earlier.scope = ${scopeKind} and earlier.scope_id = ${scopeId} and earlier.id < ${id} order by earlier.id desc limit 1)`;
  return selectPage(
    db
      .select({
        event: policyVersion,
        previousBody,
        account: { id: account.id, login: account.login },
        repository: REPOSITORY_REF,
        cursor,
      })
      .from(policyVersion)
      .leftJoin(repository, and(eq(scopeKind, "repository"), eq(repository.id, scopeId)))
      .leftJoin(account, and(eq(scopeKind, "account"), eq(account.id, scopeId)))
      .$dynamic(),
    query,
    or(buildScopeFilter(scope, repository.id), buildAccountScopeFilter(scope, account.id)),
  );
}

export function listAuditConnectionEvents(
  db: Db,
  scope: RepositoryScope,
  query: AuditQuery,
): Promise<AuditRow<typeof connectionEvent.$inferSelect>[]> {
  const { cursor, selectPage } = createAuditKeyset(connectionEvent, query);
  return selectPage(
    db
      .select({ event: connectionEvent, repository: REPOSITORY_REF, cursor })
      .from(connectionEvent)
      .innerJoin(repository, eq(repository.id, connectionEvent.repositoryId))
      .$dynamic(),
    query,
    buildScopeFilter(scope, repository.id),
  );
}

export async function listAuditInstanceEvents(
  db: Db,
  scope: RepositoryScope,
  query: AuditQuery,
): Promise<AuditRow<typeof instanceEvent.$inferSelect, object>[]> {
  if (!scope.includesInstance) return [];
  const { cursor, selectPage } = createAuditKeyset(instanceEvent, query);
  return selectPage(db.select({ event: instanceEvent, cursor }).from(instanceEvent).$dynamic(), query);
}
