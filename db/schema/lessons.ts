import { sql } from "drizzle-orm";
import { boolean, check, index, integer, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import type { LessonEventKind, LessonStatus } from "#/lib/domain/findings/lesson.ts";
import { createBigintColumn, createCreatedAtColumn, createIdentityColumn } from "./columns.ts";
import { pull } from "./pulls.ts";
import { account, repository } from "./repositories.ts";

const createLessonContentColumns = () => ({
  text: text().notNull(),
  paths: jsonb().$type<string[]>().notNull(),
  /** Whether an account's lesson also applies to its public repositories. */
  allowsPublic: boolean().notNull().default(false),
});

export const lesson = pgTable(
  "lesson",
  {
    id: createIdentityColumn(),
    repositoryId: createBigintColumn().references(() => repository.id),
    accountId: createBigintColumn().references(() => account.id),
    ...createLessonContentColumns(),
    /** A deleted lesson is kept for its history. */
    status: text().$type<LessonStatus | "deleted">().notNull(),
    /** The source pull request, and the finding whose dismissal the lesson explains. */
    pullId: createBigintColumn().references(() => pull.id, { onDelete: "set null" }),
    findingNumber: integer(),
  },
  (table) => [
    index().on(table.repositoryId, table.status, table.id),
    index().on(table.pullId),
    index().on(table.accountId),
    check("lesson_has_one_owner", sql`num_nonnulls(${table.repositoryId}, ${table.accountId}) = 1`),
  ],
);

/** Append-only log of changes to a lesson, with its content after each change. */
export const lessonEvent = pgTable(
  "lesson_event",
  {
    id: createIdentityColumn(),
    lessonId: createBigintColumn()
      .notNull()
      .references(() => lesson.id),
    kind: text().$type<LessonEventKind>().notNull(),
    actor: text().notNull(),
    actorId: createBigintColumn(),
    ...createLessonContentColumns(),
    createdAt: createCreatedAtColumn(),
  },
  (table) => [index().on(table.lessonId), index().on(table.createdAt, table.id)],
);

export type LessonRow = typeof lesson.$inferSelect;
