import * as z from "zod";
import { describeAct } from "#/lib/domain/pull/describe-act.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { executeAction } from "#/lib/workflows/actions/execute-action.ts";
import { actionRequestSchema, buildActionRequest, throwActionApiError } from "./action-request.ts";

export const takeAction = createPullProcedure("write")
  .route({
    method: "POST",
    path: "/pulls/{pullId}/acts",
    successStatus: 201,
    summary:
      "Confirm, override, dismiss, restore, regrade, release, reject, re-run, continue, pause or resume",
    description: "The action is recorded in the audit log immediately and applied on GitHub asynchronously.",
  })
  .input(actionRequestSchema)
  .output(z.object({ id: idSchema, description: z.string() }))
  .handler(async ({ input, context }) => {
    const pullAction = await executeAction(context.services, buildActionRequest(input, context)).catch(
      throwActionApiError,
    );
    return { id: pullAction.id, description: describeAct(pullAction) };
  });
