import * as z from "zod";
import { listAccounts } from "#/db/queries/accounts.ts";
import { findLastArrivalTime } from "#/db/queries/missed-deliveries.ts";
import { findUserLogin } from "#/db/queries/users.ts";
import { resolveOrigin } from "#/lib/domain/access/origin.ts";
import { LIMIT_KEYS, limitsSchema } from "#/lib/domain/policy/limits.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import type { RequestContext } from "#/lib/server/api/context.ts";
import { ownerOrSetupLinkProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema, timestampSchema } from "#/lib/server/api/schemas.ts";
import { readOwnerId } from "#/lib/server/auth/owner.ts";
import { findIdentity } from "#/lib/workflows/app-identity.ts";
import { checkAppCredentials } from "#/lib/workflows/instance/app-credentials.ts";
import {
  type Configuration,
  getSettingSource,
  isAppSetByEnvironment,
} from "#/lib/workflows/instance/configuration.ts";
import { getWebhookUrl } from "#/lib/workflows/instance/manifest.ts";
import { settingSourceSchema } from "./schemas.ts";
import { accountResponseSchema, toAccountResponses } from "./view-accounts.ts";
import { modelResponseSchema, toModelResponse } from "./view-model.ts";

/** Contains the source of each secret, never its value. */
export const instanceResponseSchema = z.object({
  owner: z.string().nullable(),
  holdsSetupLink: z.boolean(), // Whether the request has a valid setup key.
  origin: z.string().describe("The instance's origin for this request"),
  app: z.object({
    id: idSchema.nullable(),
    standing: z.enum(["missing", "accepted", "refused", "unreachable"]), // The credential status.
    profile: z
      .object({
        name: z.string(),
        url: z.string(),
        settingsUrl: z.string(),
        owner: z.object({ login: z.string() }),
      })
      .nullable(),
    sources: z.object({
      key: settingSourceSchema,
      client: settingSourceSchema,
      webhookSecret: settingSourceSchema,
    }),
    canBeCreated: z.boolean(),
  }),
  model: modelResponseSchema,
  limits: z.object({
    stored: limitsSchema,
    given: limitsSchema.describe("The limits in TRIBUNAL_POLICY_FILE, which take precedence"),
    defaults: limitsSchema,
  }),
  events: z.object({
    by: z.enum(["webhooks", "polling"]), // The transport of GitHub's events.
    webhookUrl: z.string().nullable().describe("Null if GitHub cannot reach this instance"),
    lastWebhookAt: timestampSchema.nullable(),
    sweepSeconds: z.int(),
  }),
  accounts: z.array(accountResponseSchema),
  allowedHosts: z.array(z.string()),
});

type InstanceResponse = z.infer<typeof instanceResponseSchema>;

export const getInstance = ownerOrSetupLinkProcedure
  .route({ method: "GET", path: "/instance", summary: "Read the instance's configuration" })
  .output(instanceResponseSchema)
  .handler(({ context }) => loadInstanceResponse(context));

export async function loadInstanceResponse(
  context: RequestContext & { setupKey?: string | null },
): Promise<InstanceResponse> {
  const { db, headers, setupKey } = context;
  const currentConfiguration = context.configuration.getCurrent();
  const { environment, storedSettings, app } = currentConfiguration;
  const origin = resolveOrigin(headers, environment.publicUrl);
  const [{ standing: credentialStatus, profile }, ownerLogin, accounts, lastDeliveryTime] = await Promise.all(
    [
      checkAppCredentials(currentConfiguration),
      readOwnerId(db).then((ownerId) => findUserLogin(db, ownerId ?? 0)),
      listAccounts(db),
      findLastArrivalTime(db),
    ],
  );
  // While GitHub is unreachable, the cached identity still provides the App's owner.
  const appOwnerId =
    credentialStatus === "unreachable" && context.services
      ? (await findIdentity(context.services))?.ownerId
      : profile?.owner.id;
  return {
    owner: ownerLogin ?? null,
    holdsSetupLink: Boolean(setupKey),
    origin,
    app: {
      id: app.key?.appId ?? null,
      standing: credentialStatus,
      profile,
      sources: {
        key: getSettingSource(environment.app.key, app.key),
        client: getSettingSource(environment.app.client, app.client),
        webhookSecret: getSettingSource(environment.app.webhookSecret, app.webhookSecret),
      },
      canBeCreated: !isAppSetByEnvironment(currentConfiguration),
    },
    model: toModelResponse(currentConfiguration),
    limits: {
      stored: storedSettings.limits,
      given: pickLimits(environment.policy),
      defaults: pickLimits(DEFAULT_POLICY),
    },
    events: {
      by: app.webhookSecret ? "webhooks" : "polling",
      webhookUrl: getWebhookUrl({ publicUrl: origin, githubUrl: environment.github.url }),
      lastWebhookAt: lastDeliveryTime?.toISOString() ?? null,
      sweepSeconds: currentConfiguration.sweepSeconds,
    },
    accounts: toAccountResponses(accounts, currentConfiguration, appOwnerId ?? 0),
    allowedHosts: storedSettings.allowedHosts,
  };
}

function pickLimits(policy: Configuration["policy"]): InstanceResponse["limits"]["given"] {
  return Object.fromEntries(LIMIT_KEYS.filter((key) => key in policy).map((key) => [key, policy[key]]));
}
