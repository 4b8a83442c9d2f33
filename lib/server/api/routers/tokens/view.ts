import * as z from "zod";
import type { PersonalTokenRow } from "#/db/queries/personal-tokens.ts";
import { ACCESS_LEVELS } from "#/lib/domain/access/levels.ts";
import { idSchema, timestampSchema } from "#/lib/server/api/schemas.ts";

export const tokenResponseSchema = z.object({
  id: idSchema,
  name: z.string(),
  hint: z.string().describe("The token's last four characters"),
  ceiling: z.enum(ACCESS_LEVELS), // The token's maximum access level.
  createdAt: timestampSchema,
  expiresAt: timestampSchema.nullable(),
  lastUsedAt: timestampSchema.nullable().describe("The time of the last use, with a precision of one minute"),
});

export function toTokenResponse(row: PersonalTokenRow): z.infer<typeof tokenResponseSchema> {
  return {
    id: row.id,
    name: row.name,
    hint: row.hint,
    ceiling: row.ceiling,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
  };
}
