import type { SQL } from "drizzle-orm";
import { and, count, eq, inArray, or, sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { account, finding, lesson, lessonEvent, pull, repository } from "#/db/schema/index.ts";
import type { LessonRow } from "#/db/schema/lessons.ts";
import type { RepositoryScope } from "#/lib/domain/access/repository-scope.ts";
import type { Finding } from "#/lib/domain/findings/finding.ts";
import type { LessonStatus } from "#/lib/domain/findings/lesson.ts";
import type { PageRequest } from "./keyset.ts";
import { createKeyset } from "./keyset.ts";
import type { RepositoryRef } from "./references.ts";
import { REPOSITORY_REF } from "./references.ts";
import { buildAccountScopeFilter, buildScopeFilter } from "./scope.ts";

export type ListedLesson = Pick<LessonRow, "id" | "text" | "paths" | "status" | "allowsPublic"> & {
  version: number;
  repository: RepositoryRef | null;
  account: { id: number; login: string } | null;
  pull: { id: number; number: number } | null;
  dismissedFinding: Finding | null;
  events: (typeof lessonEvent.$inferSelect)[];
  cursor: string;
};

type LessonQuery = PageRequest & {
  lessonId?: number;
  statuses?: LessonRow["status"][];
  shouldIncludeAccountLessons: boolean;
};

export async function listLessons(
  db: Db,
  scope: RepositoryScope,
  query: LessonQuery,
): Promise<ListedLesson[]> {
  const { id, text, paths, status, allowsPublic } = lesson;
  const { cursor, selectPage } = createKeyset(id);
  // Selected with `text`, so that a concurrent edit cannot pair a newer version with older text.
  const version = db.$count(lessonEvent, eq(lessonEvent.lessonId, id));
  const rows = await selectPage(
    db
      .select({
        id,
        text,
        paths,
        status,
        version,
        cursor,
        allowsPublic,
        repository: REPOSITORY_REF,
        account: { id: account.id, login: account.login },
        pull: { id: pull.id, number: pull.number },
        dismissedFinding: finding.original,
      })
      .from(lesson)
      .leftJoin(repository, eq(repository.id, lesson.repositoryId))
      .leftJoin(account, eq(account.id, lesson.accountId))
      .leftJoin(pull, eq(pull.id, lesson.pullId))
      .leftJoin(finding, and(eq(finding.pullId, lesson.pullId), eq(finding.number, lesson.findingNumber)))
      .$dynamic(),
    query,
    or(
      buildScopeFilter(scope, lesson.repositoryId),
      query.shouldIncludeAccountLessons ? buildAccountScopeFilter(scope, lesson.accountId) : undefined,
    ),
    query.lessonId === undefined ? undefined : eq(id, query.lessonId),
    query.statuses && inArray(status, query.statuses),
  );
  const lessonIds = rows.map((row) => row.id);
  const events = await db
    .select()
    .from(lessonEvent)
    .where(inArray(lessonEvent.lessonId, lessonIds))
    .orderBy(lessonEvent.id);
  const eventsByLessonId = Map.groupBy(events, ({ lessonId }) => lessonId);
  return rows.map((row) => ({ ...row, events: eventsByLessonId.get(row.id) ?? [] }));
}

export function countLessonsByRepository(
  db: Db,
  scope: RepositoryScope,
): Promise<(RepositoryRef & { accountId: number } & Record<LessonStatus, number>)[]> {
  const buildCountSql = (status: LessonStatus): SQL<number> =>
    sql`count(*) filter (where ${lesson.status} = ${status})`.mapWith(Number);
  return db
    .select({
      ...REPOSITORY_REF,
      accountId: repository.accountId,
      proposed: buildCountSql("proposed"),
      accepted: buildCountSql("accepted"),
    })
    .from(repository)
    .leftJoin(lesson, eq(lesson.repositoryId, repository.id))
    .where(buildScopeFilter(scope, repository.id))
    .groupBy(repository.id)
    .orderBy(repository.owner, repository.name);
}

export function countLessonsByAccount(
  db: Db,
  scope: RepositoryScope,
): Promise<{ id: number; login: string; accepted: number }[]> {
  return db
    .select({ id: account.id, login: account.login, accepted: count(lesson.id) })
    .from(account)
    .leftJoin(lesson, and(eq(lesson.accountId, account.id), eq(lesson.status, "accepted")))
    .where(buildAccountScopeFilter(scope, account.id))
    .groupBy(account.id)
    .orderBy(account.login);
}
