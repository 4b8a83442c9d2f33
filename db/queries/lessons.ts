import { and, desc, eq, ne, or, type SQL, sql } from "drizzle-orm";
import { publishAccountLessonChange, publishLessonChange } from "#/db/changes.ts";
import type { Db, Tx } from "#/db/database.ts";
import { lesson, lessonEvent } from "#/db/schema/index.ts";
import type { LessonRow } from "#/db/schema/lessons.ts";
import type { Lesson, LessonEventKind } from "#/lib/domain/findings/lesson.ts";

export type LessonActor = { actor: string; actorId: number | null };

export type LessonOwner = { repositoryId: number } | { accountId: number };

function buildOwnerFilter(owner: LessonOwner): SQL {
  return "accountId" in owner
    ? eq(lesson.accountId, owner.accountId)
    : eq(lesson.repositoryId, owner.repositoryId);
}

/**
 * Loads the accepted lessons of `repository` and its account, newest first. A public repository must not use an
 * `isPrivate` lesson.
 */
export function loadAcceptedLessons(
  db: Db,
  repository: { id: number; accountId: number },
): Promise<(Lesson & { isPrivate: boolean })[]> {
  const isPrivate = sql<boolean>`${lesson.accountId} is not null and not ${lesson.allowsPublic}`;
  const ownerFilter = or(eq(lesson.repositoryId, repository.id), eq(lesson.accountId, repository.accountId));
  return db
    .select({ id: lesson.id, text: lesson.text, paths: lesson.paths, isPrivate })
    .from(lesson)
    .where(and(ownerFilter, eq(lesson.status, "accepted")))
    .orderBy(desc(lesson.id));
}

export async function insertLesson(
  tx: Tx,
  values: typeof lesson.$inferInsert,
  lessonActor: LessonActor,
): Promise<LessonRow> {
  const [row] = (await tx.insert(lesson).values(values).returning()) as [LessonRow];
  await recordLessonEvent(tx, row, row.status === "accepted" ? "added" : "proposed", lessonActor);
  return row;
}

export async function recordLessonEvent(
  tx: Tx,
  { id, repositoryId, accountId, text, paths, allowsPublic }: LessonRow,
  kind: LessonEventKind,
  { actor, actorId }: LessonActor,
): Promise<void> {
  await tx.insert(lessonEvent).values({ lessonId: id, kind, actor, actorId, text, paths, allowsPublic });
  if (repositoryId) await publishLessonChange(tx, repositoryId);
  if (accountId) await publishAccountLessonChange(tx, accountId);
}

/** Returns the events of `lessonId`, oldest first. Their count is the lesson's version. */
export function loadLessonEvents(db: Db, lessonId: number): Promise<(typeof lessonEvent.$inferSelect)[]> {
  return db.select().from(lessonEvent).where(eq(lessonEvent.lessonId, lessonId)).orderBy(lessonEvent.id);
}

export type LessonChange = Partial<Pick<LessonRow, "text" | "paths" | "status" | "allowsPublic">>;

/** Returns undefined if the lesson is deleted or has another `owner`. */
export async function lockLesson(
  tx: Tx,
  owner: LessonOwner,
  lessonId: number,
): Promise<LessonRow | undefined> {
  const [row] = await tx
    .select()
    .from(lesson)
    .where(and(eq(lesson.id, lessonId), buildOwnerFilter(owner), ne(lesson.status, "deleted")))
    .for("update");
  return row;
}

/** Locks and returns the lessons of `repositoryId`, excluding deleted lessons. */
export function lockRepositoryLessons(tx: Tx, repositoryId: number): Promise<LessonRow[]> {
  return tx
    .select()
    .from(lesson)
    .where(and(eq(lesson.repositoryId, repositoryId), ne(lesson.status, "deleted")))
    .orderBy(lesson.id)
    .for("update");
}

export async function findAcceptedLesson(
  db: Db,
  criteria: LessonOwner & Pick<LessonRow, "text" | "paths"> & { allowsPublic?: boolean },
): Promise<LessonRow | undefined> {
  const { text, paths, allowsPublic = false } = criteria;
  const isEqual = and(eq(lesson.text, text), eq(lesson.paths, paths), eq(lesson.allowsPublic, allowsPublic));
  const [row] = await db
    .select()
    .from(lesson)
    .where(and(buildOwnerFilter(criteria), eq(lesson.status, "accepted"), isEqual))
    .limit(1);
  return row;
}

export async function updateLesson(tx: Tx, lessonId: number, columns: LessonChange): Promise<void> {
  await tx.update(lesson).set(columns).where(eq(lesson.id, lessonId));
}

export function countAcceptedLessons(db: Db, owner: LessonOwner): Promise<number> {
  return db.$count(lesson, and(buildOwnerFilter(owner), eq(lesson.status, "accepted")));
}
