import * as z from "zod";
import { deletePersonalToken } from "#/db/queries/personal-tokens.ts";
import { createNotFoundError } from "#/lib/server/api/errors.ts";
import { sessionProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { tokenResponseSchema, toTokenResponse } from "./view.ts";

export const revokeToken = sessionProcedure
  .route({ method: "DELETE", path: "/tokens/{tokenId}", summary: "Revoke one of your personal tokens" })
  .input(z.object({ tokenId: idSchema }))
  .output(tokenResponseSchema)
  .handler(async ({ input: { tokenId }, context: { db, viewer } }) => {
    const row = await deletePersonalToken(db, viewer.id, tokenId);
    if (!row) throw createNotFoundError("token");
    return toTokenResponse(row);
  });
