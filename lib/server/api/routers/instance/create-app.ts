import * as z from "zod";
import { normalizePrivateKey } from "#/lib/adapters/github/private-key.ts";
import { convertManifest } from "#/lib/adapters/github/registration.ts";
import { resolveOrigin } from "#/lib/domain/access/origin.ts";
import type { RequestContext } from "#/lib/server/api/context.ts";
import { createConflictError, createValidationError } from "#/lib/server/api/errors.ts";
import { setupLinkProcedure } from "#/lib/server/api/procedures.ts";
import { hashSecret } from "#/lib/server/auth/secret.ts";
import { deriveManifestState } from "#/lib/server/auth/setup-link.ts";
import { isAppSetByEnvironment } from "#/lib/workflows/instance/configuration.ts";
import {
  buildManifestForm,
  getWebhookUrl,
  type InstanceUrls,
  isOnLoopback,
} from "#/lib/workflows/instance/manifest.ts";
import { withGitHubErrorMapping } from "./github-errors.ts";
import { storeAppSettings } from "./replace-app.ts";
import { accountLoginSchema } from "./schemas.ts";
import { instanceResponseSchema, loadInstanceResponse } from "./view.ts";

export const startApp = setupLinkProcedure
  .route({
    method: "POST",
    path: "/instance/app/manifest",
    summary: "Build the manifest form that creates the App",
  })
  .input(
    z.strictObject({
      name: z.string().trim().min(1, "must not be empty").max(34, "must be at most 34 characters"),
      organization: accountLoginSchema
        .optional()
        .describe("The organization that will own the App. Defaults to the user who submits the form"),
      isPublic: z.boolean().default(false).describe("Whether other accounts can install the App"),
    }),
  )
  .output(
    z.object({
      action: z.string(),
      manifest: z.string().describe("The App manifest, to POST to `action` as a form field"),
    }),
  )
  .handler(({ input, context }) =>
    buildManifestForm(getInstanceUrls(context), input, deriveManifestState(context.setupKey)),
  );

export const finishApp = setupLinkProcedure
  .route({ method: "POST", path: "/instance/app/conversion", summary: "Store the App that GitHub created" })
  .input(
    z.strictObject({
      code: z.string().regex(/^[\w-]{1,200}$/, "must be 1 to 200 letters, digits, underscores or hyphens"),
      state: z.string(),
    }),
  )
  .output(instanceResponseSchema)
  .handler(async ({ input: { code, state }, context }) => {
    const instanceUrls = getInstanceUrls(context);
    if (hashSecret(state) !== hashSecret(deriveManifestState(context.setupKey)))
      throw createValidationError({
        field: "state",
        message: "does not match this browser's setup session",
      });
    const createdApp = await withGitHubErrorMapping(
      convertManifest(context.configuration.getCurrent().environment.github.apiUrl, code),
    );
    if (!createdApp)
      throw createValidationError({ field: "code", message: "has been used, or is over an hour old" });
    const app = {
      id: createdApp.id,
      key: { appId: createdApp.id, privateKey: normalizePrivateKey(createdApp.pem) ?? createdApp.pem },
      client: { clientId: createdApp.client_id, clientSecret: createdApp.client_secret },
      webhookSecret: getWebhookUrl(instanceUrls) && createdApp.webhook_secret,
    };
    await storeAppSettings(context, {
      app,
      publicUrl: isOnLoopback(instanceUrls.publicUrl) ? null : instanceUrls.publicUrl,
    });
    return loadInstanceResponse(context);
  });

function getInstanceUrls({ configuration, headers }: RequestContext): InstanceUrls {
  const currentConfiguration = configuration.getCurrent();
  if (isAppSetByEnvironment(currentConfiguration))
    throw createConflictError(
      "An App is already set by environment variables, so another cannot be created.",
    );
  return {
    publicUrl: resolveOrigin(headers, currentConfiguration.environment.publicUrl),
    githubUrl: currentConfiguration.environment.github.url,
  };
}
