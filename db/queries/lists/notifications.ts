import { eq } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { notification, pull, repository } from "#/db/schema/index.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { PageRequest } from "./keyset.ts";
import { createKeyset } from "./keyset.ts";
import type { PullRef, RepositoryRef } from "./references.ts";
import { PULL_REF, REPOSITORY_REF } from "./references.ts";
import { buildScopeFilter } from "./scope.ts";

type ListedNotification = Pick<
  typeof notification.$inferSelect,
  "id" | "channel" | "event" | "status" | "attempts" | "error" | "createdAt"
> & { repository: RepositoryRef; pull: PullRef; cursor: string };

export function listNotifications(
  db: Db,
  scope: RepositoryScope,
  query: PageRequest & Partial<Pick<ListedNotification, "status">>,
): Promise<ListedNotification[]> {
  const { id, channel, event, status, attempts: attemptCount, error, createdAt } = notification;
  const { cursor, selectPage } = createKeyset(id, createdAt);
  return selectPage(
    db
      .select({
        id,
        channel,
        event,
        status,
        attempts: attemptCount,
        error,
        createdAt,
        repository: REPOSITORY_REF,
        pull: PULL_REF,
        cursor,
      })
      .from(notification)
      .innerJoin(pull, eq(pull.id, notification.pullId))
      .innerJoin(repository, eq(repository.id, pull.repositoryId))
      .$dynamic(),
    query,
    buildScopeFilter(scope, pull.repositoryId),
    query.status && eq(status, query.status),
  );
}
