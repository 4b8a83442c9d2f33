import { listPersonalTokens } from "#/db/queries/personal-tokens.ts";
import { authenticatedProcedure } from "#/lib/server/api/procedures.ts";
import { createPageSchema } from "#/lib/server/api/schemas.ts";
import { tokenResponseSchema, toTokenResponse } from "./view.ts";

export const listTokens = authenticatedProcedure
  .route({ method: "GET", path: "/tokens", summary: "List your personal tokens" })
  .output(createPageSchema(tokenResponseSchema))
  .handler(async ({ context: { db, viewer } }) => {
    const rows = await listPersonalTokens(db, viewer.id);
    return { items: rows.map(toTokenResponse), nextCursor: null };
  });
