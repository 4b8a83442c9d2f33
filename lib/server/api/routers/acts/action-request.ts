import * as z from "zod";
import type { AccessLevel } from "#/lib/domain/access/levels.ts";
import { actionSchema } from "#/lib/domain/pull/action.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import { createConflictError, createForbiddenError } from "#/lib/server/api/errors.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import type { Viewer } from "#/lib/server/auth/viewer.ts";
import { ActionRejectedError, type ActionRequest } from "#/lib/workflows/actions/execute-action.ts";

export const actionRequestSchema = z.strictObject({
  pullId: idSchema,
  head: z
    .string()
    .regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/, { error: "must be a full commit SHA" })
    .describe("The expected head SHA. If the head differs, the response is 409 and nothing changes"),
  action: actionSchema,
});

export function buildActionRequest(
  { head, action }: z.infer<typeof actionRequestSchema>,
  { pull, repository, account, viewer, level }: PullContext & { viewer: Viewer; level: AccessLevel },
): ActionRequest {
  const user = { id: viewer.id, login: viewer.login, isAdmin: level === "admin" };
  return { pullContext: { pull, repository, account }, head, action, user };
}

export function throwActionApiError(error: unknown): never {
  if (!(error instanceof ActionRejectedError)) throw error;
  throw error.actionError.kind === "forbidden"
    ? createForbiddenError(error.message)
    : createConflictError(error.message);
}
