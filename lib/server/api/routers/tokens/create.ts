import * as z from "zod";
import { insertPersonalToken, listPersonalTokens } from "#/db/queries/personal-tokens.ts";
import { ACCESS_LEVELS } from "#/lib/domain/access/levels.ts";
import { createConflictError, createValidationError } from "#/lib/server/api/errors.ts";
import { sessionProcedure } from "#/lib/server/api/procedures.ts";
import { generateSecret, hashSecret } from "#/lib/server/auth/secret.ts";
import { tokenResponseSchema, toTokenResponse } from "./view.ts";

const MAX_TOKENS = 50;
const DAY_MS = 86_400_000;

export const createToken = sessionProcedure
  .route({ method: "POST", path: "/tokens", successStatus: 201, summary: "Create a personal token" })
  .input(
    z.strictObject({
      name: z.string().trim().min(1, "must not be empty").max(100),
      ceiling: z
        .enum(ACCESS_LEVELS)
        .default("read")
        .describe("The token's maximum access level. It never exceeds your own"),
      expiresInDays: z
        .int()
        .min(1)
        .max(3650)
        .nullish()
        .describe("The token's lifetime in days. If omitted, the token does not expire"),
    }),
  )
  .output(
    tokenResponseSchema.extend({
      token: z.string().describe("The token's value, which is returned only in this response"),
    }),
  )
  .handler(async ({ input: { name, ceiling, expiresInDays }, context: { db, viewer } }) => {
    const existingTokens = await listPersonalTokens(db, viewer.id);
    if (existingTokens.length >= MAX_TOKENS)
      throw createConflictError(
        `You have ${existingTokens.length} tokens, and the maximum is ${MAX_TOKENS}. Revoke one first.`,
      );
    // A retry after a lost response must not leave a second valid token. A token that is in use can still be rotated.
    if (existingTokens.some((row) => row.name === name && row.lastUsedAt === null))
      throw createValidationError({
        field: "name",
        message: `You have an unused token named "${name}". Revoke it, or choose another name.`,
      });
    const token = `trb_${generateSecret()}`;
    const expiresAt = expiresInDays ? new Date(Date.now() + expiresInDays * DAY_MS) : null;
    const row = await insertPersonalToken(db, {
      personId: viewer.id,
      name,
      ceiling,
      expiresAt,
      digest: hashSecret(token),
      hint: token.slice(-4),
    });
    return { ...toTokenResponse(row), token };
  });
