import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { previewAction } from "#/lib/workflows/actions/execute-action.ts";
import { actionPreviewSchema } from "#/lib/workflows/actions/preview.ts";
import { actionRequestSchema, buildActionRequest, throwActionApiError } from "./action-request.ts";

export const previewPullAction = createPullProcedure("write")
  .route({
    method: "POST",
    path: "/pulls/{pullId}/acts/preview",
    summary: "Preview an action's effects on GitHub without executing it",
  })
  .input(actionRequestSchema)
  .output(actionPreviewSchema)
  .handler(({ input, context }) =>
    previewAction(context.services, buildActionRequest(input, context)).catch(throwActionApiError),
  );
