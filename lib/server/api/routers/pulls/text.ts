import * as z from "zod";
import { findLongText } from "#/db/queries/details/pull.ts";
import { createNotFoundError } from "#/lib/server/api/errors.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";

export const getLongText = createPullProcedure("read")
  .route({
    method: "GET",
    path: "/pulls/{pullId}/texts/{key}",
    summary: "Read the full text of a comment that was truncated for GitHub",
  })
  .input(z.object({ pullId: idSchema, key: z.string() }))
  .output(z.object({ text: z.string().describe("The full text, as Markdown.") }))
  .handler(async ({ input: { pullId, key }, context: { db } }) => {
    const row = await findLongText(db, pullId, key);
    if (!row) throw createNotFoundError("text");
    return row;
  });
