import { type AppRegistration, fetchAppRegistration } from "#/lib/adapters/github/app-registration.ts";
import {
  APP_PERMISSIONS,
  findMissingPermissions,
  OPTIONAL_PERMISSIONS,
} from "#/lib/adapters/github/permissions.ts";
import { isClientAccepted, readAppProfile } from "#/lib/adapters/github/registration.ts";
import type { Configuration } from "#/lib/workflows/instance/configuration.ts";
import { APP_EVENTS } from "#/lib/workflows/instance/manifest.ts";
import {
  type CheckResult,
  createFailResult,
  createFailureHandler,
  createOkResult,
  createSkipResult,
  createWarnResult,
  type DoctorCheck,
} from "./check.ts";

const UNREACHABLE_HINT = "Check GITHUB_URL, and that this machine can reach it.";

export async function checkApp(configuration: Configuration): Promise<DoctorCheck[]> {
  const { environment: environmentConfig, app, publicUrl } = configuration;
  const buildAppFailureChecks = (appCheckResult: CheckResult): DoctorCheck[] => [
    { name: "GitHub App", ...appCheckResult },
    ...["Sign-in", "Permissions", "Installations", "Webhook", "Events"].map((name) => ({
      name,
      ...createSkipResult("This check requires valid App credentials."),
    })),
  ];
  if (!app.key)
    return buildAppFailureChecks(
      createFailResult(
        "No GitHub App is configured.",
        "Start the server and open the link that it prints, or set GITHUB_APP_ID and GITHUB_PRIVATE_KEY.",
      ),
    );

  try {
    const settings = { ...environmentConfig.github, ...app.key };
    const profile = await readAppProfile(settings);
    if (!profile) {
      const hint = environmentConfig.app.key
        ? "Check that GITHUB_APP_ID and GITHUB_PRIVATE_KEY belong to the same App"
        : `Replace the key at ${publicUrl}/settings/instance`;
      return buildAppFailureChecks(
        createFailResult(
          `GitHub does not accept the private key for App ${app.key.appId}.`,
          `${hint}. Clock skew of several minutes causes the same error.`,
        ),
      );
    }
    const registration = await fetchAppRegistration(settings);
    return [
      { name: "GitHub App", ...createOkResult(`${profile.name}, owned by ${profile.owner.login}`) },
      { name: "Sign-in", ...(await checkOAuthClient(configuration)) },
      { name: "Permissions", ...checkPermissions(registration, profile.settingsUrl) },
      { name: "Installations", ...checkInstallations(registration, profile.url) },
      { name: "Webhook", ...checkWebhook(registration, configuration, profile.settingsUrl) },
      { name: "Events", ...checkEvents(registration, profile.settingsUrl) },
    ];
  } catch (error) {
    return buildAppFailureChecks(createFailureHandler(UNREACHABLE_HINT)(error));
  }
}

async function checkOAuthClient({
  environment: environmentConfig,
  app: { client },
  publicUrl,
}: Configuration): Promise<CheckResult> {
  if (!client)
    return createWarnResult(
      "Dashboard sign-in is not configured.",
      "Set GITHUB_CLIENT_ID and GITHUB_CLIENT_SECRET.",
    );
  if (await isClientAccepted({ ...environmentConfig.github, ...client }))
    return createOkResult("GitHub accepts the client secret");
  return createFailResult(
    "GitHub does not accept the client ID and secret.",
    environmentConfig.app.client
      ? "Set GITHUB_CLIENT_ID and GITHUB_CLIENT_SECRET from the App's settings."
      : `Enter a new client secret at ${publicUrl}/settings/instance. If you cannot sign in, run \`tribunal setup-link\`.`,
  );
}

export function checkPermissions({ permissions }: AppRegistration, settingsUrl: string): CheckResult {
  const missingPermissions = findMissingPermissions(permissions);
  if (missingPermissions.length === 0) return createOkResult("All required permissions are granted");
  const permissionsText = missingPermissions.map((name) => `${name}: ${APP_PERMISSIONS[name]}`).join(", ");
  const hint = `Add the permissions at ${settingsUrl}/permissions, and accept them in each installation.`;
  return missingPermissions.every((name) => OPTIONAL_PERMISSIONS.includes(name))
    ? createWarnResult(`Some merges will stall without ${permissionsText}.`, hint)
    : createFailResult(`The App lacks ${permissionsText}.`, hint);
}

export function checkInstallations(
  { installations, permissions }: AppRegistration,
  appUrl: string,
): CheckResult {
  if (installations.length === 0)
    return createWarnResult("The App has no installations.", `Install it at ${appUrl}/installations/new`);
  const formatLogins = (selectedInstallations: typeof installations): string =>
    selectedInstallations.map(({ account }) => account.login).join(", ");
  const outdatedInstallations = installations.filter(
    (installation) =>
      findMissingPermissions(installation.permissions).length > findMissingPermissions(permissions).length,
  );
  if (outdatedInstallations.length > 0)
    return createWarnResult(
      `The App's permissions are not accepted by ${formatLogins(outdatedInstallations)}.`,
      "An owner of the account can accept them, under Settings, GitHub Apps.",
    );
  const suspendedInstallations = installations.filter((installation) => installation.isSuspended);
  return suspendedInstallations.length > 0
    ? createWarnResult(
        `The App is suspended in ${formatLogins(suspendedInstallations)}.`,
        "The user who suspended the installation can unsuspend it on GitHub.",
      )
    : createOkResult(formatLogins(installations));
}

export function checkWebhook(
  { hook }: AppRegistration,
  configuration: Configuration,
  settingsUrl: string,
): CheckResult {
  const { app, publicUrl, environment: environmentConfig, sweepSeconds } = configuration;
  const expectedUrl = `${publicUrl}/api/github/webhook`;
  const secretHint = `Set the same webhook secret at ${settingsUrl} and in ${environmentConfig.app.key ? "GITHUB_WEBHOOK_SECRET" : `${publicUrl}/settings/instance`}`;
  if (!hook) {
    return app.webhookSecret
      ? createWarnResult(
          `The App has no webhook, so a change can be delayed by ${sweepSeconds} s.`,
          `Enable the webhook at ${settingsUrl}, or remove the webhook secret here to poll more often.`,
        )
      : createOkResult(`None, so Tribunal polls every ${sweepSeconds} s`);
  }
  const { url, isJson, lastStatus } = hook;
  if (!app.webhookSecret)
    return createWarnResult(
      "No webhook secret is configured, so webhooks are rejected and GitHub is polled.",
      secretHint,
    );
  if (!isJson)
    return createFailResult(
      "The webhook's payloads are form-encoded.",
      `Set the content type to JSON at ${settingsUrl}`,
    );

  const isLastDeliverySuccessful = lastStatus !== null && lastStatus >= 200 && lastStatus < 300;
  if (url !== expectedUrl) {
    // A tunnel may forward only webhooks, at a different URL from the dashboard's.
    const mayBeTunnel = isLastDeliverySuccessful || publicUrl === environmentConfig.localUrl;
    return (mayBeTunnel ? createWarnResult : createFailResult)(
      `GitHub sends to ${url}, and this instance is at ${expectedUrl}.`,
      `Change the webhook URL at ${settingsUrl}, or set TRIBUNAL_URL.`,
    );
  }
  if (lastStatus === 401) return createFailResult("The last webhook's signature did not match.", secretHint);
  if (isLastDeliverySuccessful || lastStatus === null)
    return createOkResult(
      `${url}, ${isLastDeliverySuccessful ? "and the last delivery succeeded" : "with no recent deliveries"}`,
    );
  return createWarnResult(
    `The last webhook ${lastStatus ? `delivery failed with HTTP ${lastStatus}` : "delivery got no response"}.`,
    `Check that the server runs and that GitHub can reach ${url}. The delivery log is at ${settingsUrl}/advanced`,
  );
}

export function checkEvents({ hook, events }: AppRegistration, settingsUrl: string): CheckResult {
  if (!hook) return createOkResult("None needed without a webhook");
  const missingEvents = APP_EVENTS.filter((event) => !events.includes(event));
  if (missingEvents.length === 0) return createOkResult("Subscribed to all required events");
  return (missingEvents.every((event) => event === "merge_group") ? createWarnResult : createFailResult)(
    `The App does not subscribe to ${missingEvents.join(", ")}.`,
    `Subscribe at ${settingsUrl}/permissions`,
  );
}
