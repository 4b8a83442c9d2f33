import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Db, Tx } from "#/db/database.ts";
import type { LessonChange } from "#/db/queries/lessons.ts";
import {
  countAcceptedLessons,
  findAcceptedLesson,
  insertLesson,
  type LessonActor,
  type LessonOwner,
  loadLessonEvents,
  lockLesson,
  recordLessonEvent,
  updateLesson,
} from "#/db/queries/lessons.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import {
  type LessonEventKind,
  MAX_LESSON_CHARACTERS,
  MAX_LESSON_PATH_CHARACTERS,
} from "#/lib/domain/findings/lesson.ts";
import { globListSchema } from "#/lib/domain/policy/fields.ts";
import { createConflictError, createNotFoundError } from "#/lib/server/api/errors.ts";
import { createRepositoryProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import type { Viewer } from "#/lib/server/auth/viewer.ts";
import { type LessonResponse, lessonResponseSchema, loadLessonResponse } from "./view.ts";

const MAX_ACCEPTED_LESSONS = 500;
const LESSON_PATH = "/repositories/{repositoryId}/lessons/{lessonId}";

export const lessonTextSchema = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(MAX_LESSON_CHARACTERS, `must be at most ${MAX_LESSON_CHARACTERS} characters long`);
export const lessonPathsSchema = globListSchema
  .refine(
    (patterns) => patterns.join().length <= MAX_LESSON_PATH_CHARACTERS,
    `must be at most ${MAX_LESSON_PATH_CHARACTERS} characters long in all`,
  )
  .describe("Globs, as in .gitignore. If empty, the lesson applies to every file");
export const lessonReferenceSchema = z.strictObject({
  repositoryId: idSchema,
  lessonId: idSchema,
  baseVersion: z.int().min(0).optional().describe("The lesson's expected `version`. A mismatch returns 409."),
});

export const addRepositoryLesson = createRepositoryProcedure("write")
  .route({
    method: "POST",
    path: "/repositories/{repositoryId}/lessons",
    successStatus: 201,
    summary: "Add a lesson, already accepted",
  })
  .input(
    z.strictObject({ repositoryId: idSchema, text: lessonTextSchema, paths: lessonPathsSchema.default([]) }),
  )
  .output(lessonResponseSchema)
  .handler(({ input, context }) => addLesson(context, input));

export const acceptRepositoryLesson = createRepositoryProcedure("write")
  .route({ method: "POST", path: `${LESSON_PATH}/accept`, summary: "Accept a proposed lesson" })
  .input(lessonReferenceSchema)
  .output(lessonResponseSchema)
  .handler(({ input, context }) => changeLesson(context, input, "accepted", { status: "accepted" }));

export const editRepositoryLesson = createRepositoryProcedure("write")
  .route({ method: "PATCH", path: LESSON_PATH, summary: "Edit a lesson's text or paths" })
  .input(
    lessonReferenceSchema.extend({ text: lessonTextSchema.optional(), paths: lessonPathsSchema.optional() }),
  )
  .output(lessonResponseSchema)
  .handler(({ input: { text, paths: pathGlobs, ...input }, context }) =>
    changeLesson(context, input, "edited", { text, paths: pathGlobs }),
  );

export const deleteRepositoryLesson = createRepositoryProcedure("write")
  .route({ method: "DELETE", path: LESSON_PATH, summary: "Delete a lesson, or reject a proposal" })
  .input(lessonReferenceSchema)
  .output(lessonResponseSchema)
  .handler(({ input, context }) => changeLesson(context, input, "deleted", { status: "deleted" }));

/** Inserts `input` as an accepted lesson. Idempotent: if an equal accepted lesson exists, returns that lesson. */
export async function addLesson(
  { db, viewer }: { db: Db; viewer: Viewer },
  input: LessonOwner & { text: string; paths: string[]; allowsPublic?: boolean },
): Promise<LessonResponse> {
  const maskedInput = await maskStrings(input);
  const row = await db.transaction(async (tx) => {
    const existingLesson = await findAcceptedLesson(tx, maskedInput);
    if (existingLesson) return existingLesson;
    await requireLessonCapacity(tx, input);
    return insertLesson(tx, { ...maskedInput, status: "accepted" }, toLessonActor(viewer));
  });
  return loadLessonResponse(db, viewer, row.id);
}

export async function changeLesson(
  { db, viewer }: { db: Db; viewer: Viewer },
  { lessonId, baseVersion, ...owner }: LessonOwner & { lessonId: number; baseVersion?: number },
  kind: LessonEventKind,
  lessonChange: LessonChange,
): Promise<LessonResponse> {
  const definedEntries = Object.entries(lessonChange).filter(([, value]) => value !== undefined);
  const columns: LessonChange = await maskStrings(Object.fromEntries(definedEntries));
  await db.transaction(async (tx) => {
    const storedLesson = await lockLesson(tx, owner, lessonId);
    if (!storedLesson) throw createNotFoundError("lesson");
    const updatedLesson = { ...storedLesson, ...columns };
    if (isDeepStrictEqual(storedLesson, updatedLesson)) return;
    const events = await loadLessonEvents(tx, lessonId);
    if (baseVersion !== undefined && baseVersion !== events.length)
      throw createConflictError(
        `${events.at(-1)?.actor} has changed this lesson since you read it: its version is ${events.length}, not ${baseVersion}. Reload it first.`,
      );
    // Without `baseVersion`, the caller may not have read another user's edit.
    const otherUserEdit = events.findLast((event) => event.kind === "edited" && event.actorId !== viewer.id);
    if (kind === "accepted" && baseVersion === undefined && otherUserEdit)
      throw createConflictError(
        `${otherUserEdit.actor} has edited this lesson. Read it, and send its version as baseVersion.`,
      );
    if (kind === "accepted") await requireLessonCapacity(tx, owner);
    await updateLesson(tx, lessonId, columns);
    await recordLessonEvent(tx, updatedLesson, kind, toLessonActor(viewer));
  });
  return loadLessonResponse(db, viewer, lessonId);
}

async function requireLessonCapacity(tx: Tx, owner: LessonOwner): Promise<void> {
  const acceptedCount = await countAcceptedLessons(tx, owner);
  if (acceptedCount >= MAX_ACCEPTED_LESSONS)
    throw createConflictError(
      `This ${"accountId" in owner ? "account" : "repository"} has ${acceptedCount} accepted lessons, and the maximum is ${MAX_ACCEPTED_LESSONS}. Delete one first.`,
    );
}

function toLessonActor({ login, id }: Viewer): LessonActor {
  return { actor: login, actorId: id };
}
