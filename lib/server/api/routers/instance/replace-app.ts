import * as z from "zod";
import { clearAllUserTokens } from "#/db/queries/users.ts";
import { normalizePrivateKey } from "#/lib/adapters/github/private-key.ts";
import { isClientAccepted, readAppProfile } from "#/lib/adapters/github/registration.ts";
import type { RequestContext } from "#/lib/server/api/context.ts";
import { type ApiError, createValidationError } from "#/lib/server/api/errors.ts";
import { ownerOrSetupLinkProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema } from "#/lib/server/api/schemas.ts";
import { type Configuration, resolveConfiguration } from "#/lib/workflows/instance/configuration.ts";
import type { Settings } from "#/lib/workflows/instance/settings.ts";
import { withGitHubErrorMapping } from "./github-errors.ts";
import { secretTextSchema } from "./schemas.ts";
import { instanceResponseSchema, loadInstanceResponse } from "./view.ts";

const privateKeySchema = z
  .string()
  .max(20_000)
  .transform(normalizePrivateKey)
  .pipe(z.string("must be the full content of the App's .pem file"));

const appChangeSchema = z
  .strictObject({
    appId: idSchema,
    privateKey: privateKeySchema,
    clientId: secretTextSchema,
    clientSecret: secretTextSchema,
    webhookSecret: secretTextSchema.nullable().describe("The webhook secret. Null enables polling instead"),
  })
  .partial();

type AppChange = z.infer<typeof appChangeSchema>;
type StoredApp = NonNullable<Settings["app"]>;

const APP_PART_BY_FIELD = {
  appId: "key",
  privateKey: "key",
  clientId: "client",
  clientSecret: "client",
  webhookSecret: "webhookSecret",
} as const;

export const replaceApp = ownerOrSetupLinkProcedure
  .route({
    method: "PATCH",
    path: "/instance/app",
    summary: "Enter or replace the App's credentials",
    description:
      "The credentials are verified with GitHub before they are stored. Omitted fields are kept unless `appId` changes.",
  })
  .input(appChangeSchema)
  .output(instanceResponseSchema)
  .handler(async ({ input, context }) => {
    const currentConfiguration = context.configuration.getCurrent();
    const app = applyAppChange(currentConfiguration, input);
    const { github } = currentConfiguration.environment;
    const { key, client } = resolveConfiguration(currentConfiguration.environment, {
      ...currentConfiguration.storedSettings,
      app,
    }).app;
    if (!key) throw createRequiredFieldError("privateKey");
    if (!client) throw createRequiredFieldError(input.clientId ? "clientSecret" : "clientId");
    if (!(await withGitHubErrorMapping(readAppProfile({ ...github, ...key }))))
      throw createValidationError({
        field: "privateKey",
        message: "was rejected by GitHub for this App ID",
      });
    if (!(await withGitHubErrorMapping(isClientAccepted({ ...github, ...client }))))
      throw createValidationError({
        field: "clientSecret",
        message: "was rejected by GitHub for this client ID",
      });
    await storeAppSettings(context, { app });
    return loadInstanceResponse(context);
  });

/** Stores `settingsChange`. If the App ID changes, clears all OAuth tokens, which are valid for one App only. */
export async function storeAppSettings(
  { db, configuration, findViewer }: RequestContext,
  settingsChange: Partial<Settings> & { app: StoredApp },
): Promise<void> {
  const isDifferentApp = configuration.getCurrent().app.key?.appId !== settingsChange.app.id;
  // A setup link must also work while the permission lookup on GitHub fails.
  const viewer = await findViewer().catch(() => null);
  await configuration.updateSettings(viewer?.login ?? "Someone with a setup link", () => settingsChange);
  if (isDifferentApp) await clearAllUserTokens(db);
}

function applyAppChange(
  { environment, storedSettings, app }: Configuration,
  appChange: AppChange,
): StoredApp {
  const environmentField = (Object.keys(appChange) as (keyof AppChange)[]).find(
    (field) => appChange[field] !== undefined && environment.app[APP_PART_BY_FIELD[field]],
  );
  if (environmentField)
    throw createValidationError({
      field: environmentField,
      message: "is set by the environment, which takes precedence",
    });
  const appId = appChange.appId ?? app.key?.appId;
  if (!appId) throw createRequiredFieldError("appId");
  const existingApp = storedSettings.app?.id === appId ? storedSettings.app : null;
  const {
    privateKey: privateKeyPem = existingApp?.key?.privateKey,
    webhookSecret = existingApp?.webhookSecret ?? null,
  } = appChange;
  const { clientId = existingApp?.client?.clientId, clientSecret = existingApp?.client?.clientSecret } =
    appChange;
  return {
    id: appId,
    key: privateKeyPem ? { appId, privateKey: privateKeyPem } : null,
    client: clientId && clientSecret ? { clientId, clientSecret } : null,
    webhookSecret,
  };
}

function createRequiredFieldError(field: keyof AppChange): ApiError {
  return createValidationError({ field, message: "is required" });
}
