import * as z from "zod";
import { idSchema } from "#/lib/server/api/schemas.ts";

export const repositoryRefSchema = z.object({ id: idSchema, owner: z.string(), name: z.string() });

export const pullRefSchema = z.object({ id: idSchema, number: idSchema, title: z.string().nullable() });

export const repositoryFilterFields = {
  repositoryId: idSchema.optional().describe("The ID of the repository to filter by"),
};
