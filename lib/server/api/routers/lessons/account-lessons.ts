import * as z from "zod";
import { createAccountProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import {
  addLesson,
  changeLesson,
  lessonPathsSchema,
  lessonReferenceSchema,
  lessonTextSchema,
} from "./change.ts";
import { lessonResponseSchema } from "./view.ts";

const LESSON_PATH = "/accounts/{accountId}/lessons/{lessonId}";

const allowsPublicSchema = z
  .boolean()
  .describe("Whether the lesson also applies to public repositories, where a finding can quote it");
const accountLessonReferenceSchema = lessonReferenceSchema
  .omit({ repositoryId: true })
  .extend({ accountId: idSchema });

export const addAccountLesson = createAccountProcedure("admin")
  .route({
    method: "POST",
    path: "/accounts/{accountId}/lessons",
    successStatus: 201,
    summary: "Add a lesson for all repositories of an account",
  })
  .input(
    z.strictObject({
      accountId: idSchema,
      text: lessonTextSchema,
      paths: lessonPathsSchema.default([]),
      allowsPublic: allowsPublicSchema.default(false),
    }),
  )
  .output(lessonResponseSchema)
  .handler(({ input, context }) => addLesson(context, input));

export const editAccountLesson = createAccountProcedure("admin")
  .route({ method: "PATCH", path: LESSON_PATH, summary: "Edit an account's lesson" })
  .input(
    accountLessonReferenceSchema.extend(
      z
        .object({ text: lessonTextSchema, paths: lessonPathsSchema, allowsPublic: allowsPublicSchema })
        .partial().shape,
    ),
  )
  .output(lessonResponseSchema)
  .handler(({ input: { accountId, lessonId, baseVersion, ...columns }, context }) =>
    changeLesson(context, { accountId, lessonId, baseVersion }, "edited", columns),
  );

export const deleteAccountLesson = createAccountProcedure("admin")
  .route({ method: "DELETE", path: LESSON_PATH, summary: "Delete an account's lesson" })
  .input(accountLessonReferenceSchema)
  .output(lessonResponseSchema)
  .handler(({ input, context }) => changeLesson(context, input, "deleted", { status: "deleted" }));
