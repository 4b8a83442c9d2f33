import * as z from "zod";
import { type TrackerConfigs, trackerTokenSchema, trackerUrlSchema } from "#/lib/adapters/trackers/config.ts";
import { createTrackers } from "#/lib/adapters/trackers/tracker.ts";
import { mergeLists } from "#/lib/domain/policy/merge-lists.ts";
import { TRACKER_LABELS, TRACKER_NAMES, type TrackerName } from "#/lib/domain/tickets/ticket.ts";
import type { RequestContext } from "#/lib/server/api/context.ts";
import { createConflictError, createValidationError } from "#/lib/server/api/errors.ts";
import { ownerProcedure } from "#/lib/server/api/procedures.ts";
import type { Viewer } from "#/lib/server/auth/viewer.ts";
import { getSettingSource } from "#/lib/workflows/instance/configuration.ts";
import type { Settings } from "#/lib/workflows/instance/settings.ts";
import { accountLoginSchema, settingSourceSchema } from "./schemas.ts";

type OwnerContext = RequestContext & { viewer: Viewer };

const trackerInputSchema = z.strictObject({ tracker: z.enum(TRACKER_NAMES) });
const accountLoginsSchema = z.array(accountLoginSchema).max(500);

/** Contains the source of each token, never its value. */
const trackersResponseSchema = z.object({
  linear: z.object({ source: settingSourceSchema }),
  jira: z.object({ source: settingSourceSchema, url: z.string().nullable(), email: z.string().nullable() }),
  accounts: z
    .object({ stored: z.array(z.string()), environment: z.array(z.string()) })
    .describe("The accounts that may use the trackers, in addition to the App's owner"),
});

type TrackersResponse = z.infer<typeof trackersResponseSchema>;

const getTrackers = ownerProcedure
  .route({ method: "GET", path: "/instance/trackers", summary: "Read the ticket trackers' configuration" })
  .output(trackersResponseSchema)
  .handler(({ context }) => getTrackersResponse(context));

const setLinear = ownerProcedure
  .route({
    method: "PUT",
    path: "/instance/trackers/linear",
    summary: "Verify and store a Linear API key",
  })
  .input(z.strictObject({ token: trackerTokenSchema }))
  .output(trackersResponseSchema)
  .handler(async ({ input: { token }, context }) => {
    const url = context.configuration.getCurrent().environment.trackers.linearUrl;
    await requireValidCredentials(context, "linear", { linear: { url, token } });
    return storeSettings(context, () => ({ linearToken: token }));
  });

const setJira = ownerProcedure
  .route({
    method: "PUT",
    path: "/instance/trackers/jira",
    summary: "Verify and store Jira credentials",
  })
  .input(
    z.strictObject({
      url: trackerUrlSchema,
      email: z
        .email("must be an email address")
        .max(320)
        .optional()
        .describe("The user's email address. Used only for Jira Cloud"),
      token: trackerTokenSchema,
    }),
  )
  .output(trackersResponseSchema)
  .handler(async ({ input: { url, token, email = null }, context }) => {
    const jira = { url, token, email };
    await requireValidCredentials(context, "jira", { jira });
    return storeSettings(context, () => ({ jira }));
  });

const deleteTrackerCredentials = ownerProcedure
  .route({
    method: "DELETE",
    path: "/instance/trackers/{tracker}",
    summary: "Delete a tracker's stored credentials",
  })
  .input(trackerInputSchema)
  .output(trackersResponseSchema)
  .handler(({ input: { tracker }, context }) =>
    storeSettings(context, () => (tracker === "jira" ? { jira: null } : { linearToken: null })),
  );

const testTrackerCredentials = ownerProcedure
  .route({
    method: "POST",
    path: "/instance/trackers/{tracker}/test",
    summary: "Test a tracker's current credentials",
  })
  .input(trackerInputSchema)
  .output(
    z.object({ error: z.string().nullable().describe("The error message, or null if the test succeeded") }),
  )
  .handler(async ({ input: { tracker: name }, context }) => {
    const tracker = (context.services?.trackers ??
      createTrackers(context.configuration.getCurrent().trackers))[name];
    return {
      error: tracker ? await tracker.testConnection() : `${TRACKER_LABELS[name]} has no credentials.`,
    };
  });

const setAccounts = ownerProcedure
  .route({
    method: "PUT",
    path: "/instance/tracker-accounts",
    summary: "Set the accounts that may use the trackers",
  })
  .input(
    z.strictObject({
      accounts: accountLoginsSchema,
      base: accountLoginsSchema
        .optional()
        .describe(
          "The account list before the edit. Only the difference between `base` and `accounts` is applied.",
        ),
    }),
  )
  .output(trackersResponseSchema)
  .handler(({ input: { accounts, base }, context }) =>
    storeSettings(context, ({ trackerAccounts }) => ({
      trackerAccounts: [
        ...new Set(
          mergeLists({ base: base ?? trackerAccounts, ours: accounts, theirs: trackerAccounts }).value,
        ),
      ],
    })),
  );

export const trackers = {
  get: getTrackers,
  setLinear,
  setJira,
  delete: deleteTrackerCredentials,
  test: testTrackerCredentials,
  setAccounts,
};

async function requireValidCredentials(
  context: RequestContext,
  name: TrackerName,
  configs: TrackerConfigs,
): Promise<void> {
  if (context.configuration.getCurrent().environment.trackers.configs[name])
    throw createConflictError(
      `TRIBUNAL_${name.toUpperCase()}_TOKEN is set in the environment and cannot be replaced here.`,
    );
  const errorMessage = await createTrackers(configs)[name]?.testConnection();
  if (errorMessage) throw createValidationError({ field: "token", message: errorMessage });
}

async function storeSettings(
  context: OwnerContext,
  editSettings: (settings: Settings) => Partial<Settings>,
): Promise<TrackersResponse> {
  await context.configuration.updateSettings(context.viewer.login, editSettings);
  return getTrackersResponse(context);
}

function getTrackersResponse({ configuration }: RequestContext): TrackersResponse {
  const {
    environment,
    storedSettings,
    trackers: { linear, jira },
  } = configuration.getCurrent();
  const { configs, accounts } = environment.trackers;
  return {
    linear: { source: getSettingSource(configs.linear, linear) },
    jira: {
      source: getSettingSource(configs.jira, jira),
      url: jira?.url ?? null,
      email: jira?.email ?? null,
    },
    accounts: { stored: storedSettings.trackerAccounts, environment: accounts },
  };
}
