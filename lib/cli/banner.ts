import { readOwnerId } from "#/lib/server/auth/owner.ts";
import { issueSetupLink } from "#/lib/server/auth/setup-link.ts";
import type { Runtime } from "#/lib/server/runtime.ts";
import { checkAppCredentials } from "#/lib/workflows/instance/app-credentials.ts";

/** Prints the server's URL and any missing configuration in a single write. */
export async function printServerBanner(url: string, runtime: Runtime): Promise<void> {
  const { db, services, configuration } = runtime;
  const { publicUrl } = configuration.getCurrent();
  const lines = [`Tribunal is listening on ${url}`, ...listStartupNotes(runtime)];
  if ((await readOwnerId(db)) === null) {
    lines.push(
      "",
      services ? "The instance is configured, but has no owner." : "The instance is not set up yet.",
    );
    lines.push(describeSetupLink(await issueSetupLink(db, publicUrl)));
  } else if (!services)
    lines.push(`Reviews are disabled until the owner completes the setup at ${publicUrl}/setup`);
  console.log(lines.join("\n"));
  warnIfCredentialsRejected(runtime);
}

export function printWorkerBanner(runtime: Runtime): void {
  const setupNotes = runtime.services ? [] : ["Job processing starts once the instance is set up."];
  console.log(["Tribunal's worker is running", ...listStartupNotes(runtime), ...setupNotes].join("\n"));
  warnIfCredentialsRejected(runtime);
}

export function describeSetupLink(link: string): string {
  return `Open this link within a day. Whoever signs in through it becomes the owner:\n\n  ${link}\n`;
}

function listStartupNotes({ environment, configuration }: Runtime): string[] {
  const { app, sweepSeconds } = configuration.getCurrent();
  const notes = environment.unpairedVariables.map(
    ([setVariable, missingVariable]) => `${setVariable} is not used without ${missingVariable}.`,
  );
  const isPolling = app.key && !app.webhookSecret;
  return isPolling
    ? [...notes, `There is no webhook secret, so Tribunal polls GitHub every ${sweepSeconds} s.`]
    : notes;
}

function warnIfCredentialsRejected({ configuration }: Runtime): void {
  const currentConfiguration = configuration.getCurrent();
  const hint = currentConfiguration.environment.app.key
    ? "GitHub does not accept GITHUB_APP_ID with GITHUB_PRIVATE_KEY. Check that both belong to the same App."
    : `GitHub no longer accepts the App's private key. Replace it at ${currentConfiguration.publicUrl}/settings/instance`;
  void checkAppCredentials(currentConfiguration).then(
    ({ standing: credentialStatus }) => credentialStatus === "refused" && console.log(hint),
  );
}
