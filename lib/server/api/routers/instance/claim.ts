import { createForbiddenError } from "#/lib/server/api/errors.ts";
import { setupLinkProcedure } from "#/lib/server/api/procedures.ts";
import { claimInstance } from "#/lib/server/auth/setup-link.ts";
import { instanceResponseSchema, loadInstanceResponse } from "./view.ts";

export const claimOwnership = setupLinkProcedure
  .route({
    method: "POST",
    path: "/instance/owner",
    summary: "Become the owner, which invalidates all setup links",
  })
  .output(instanceResponseSchema)
  .handler(async ({ context }) => {
    const viewer = await context.findViewer();
    if (viewer?.via !== "session")
      throw createForbiddenError("Sign in first. The signed-in user becomes the owner.");
    if (!(await claimInstance(context.db, context.setupKey, viewer)))
      throw createForbiddenError("Another user has already claimed this instance.");
    context.log.info({ owner: viewer.login }, "The instance was claimed");
    return loadInstanceResponse({ ...context, setupKey: null });
  });
