import * as z from "zod";
import { ACCESS_LEVELS } from "#/lib/domain/access/levels.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";

const accessLevelSchema = z.enum(ACCESS_LEVELS);

export const getCurrentUser = authenticatedProcedure
  .route({ method: "GET", path: "/me", summary: "Read the authenticated user and their access levels" })
  .output(
    z.object({
      id: idSchema,
      login: z.string(),
      name: z.string().nullable(),
      isOwner: z.boolean(),
      via: z.enum(["session", "token"]), // The kind of credential that authenticated the request.
      repositories: z.array(z.object({ id: idSchema, level: accessLevelSchema })),
      accounts: z.array(z.object({ id: idSchema, level: accessLevelSchema })),
    }),
  )
  .handler(({ context: { viewer } }) => ({
    ...viewer,
    repositories: [...viewer.levelsByRepositoryId].map(([id, level]) => ({ id, level })),
    accounts: [...viewer.levelsByAccountId].map(([id, level]) => ({ id, level })),
  }));
