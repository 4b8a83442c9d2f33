import { type AppProfile, readAppProfile } from "#/lib/adapters/github/registration.ts";
import { withTimeout } from "#/lib/concurrency/timeout.ts";
import type { Configuration } from "./configuration.ts";

export type AppCredentialStatus = {
  /** The result of the credential check. The name of this field is part of the API. */
  standing: "missing" | "accepted" | "refused" | "unreachable";
  profile: AppProfile | null;
};

const CREDENTIAL_CHECK_TIMEOUT_MS = 5_000;

/** Returns `refused` only if GitHub rejects the credentials. A network error or a timeout returns `unreachable`. */
export async function checkAppCredentials({ environment, app }: Configuration): Promise<AppCredentialStatus> {
  if (!app.key) return { standing: "missing", profile: null };
  const profilePromise = readAppProfile({ ...environment.github, ...app.key }).catch(() => undefined);
  const profile = await withTimeout(profilePromise, CREDENTIAL_CHECK_TIMEOUT_MS, undefined);
  if (profile === undefined) return { standing: "unreachable", profile: null };
  return { standing: profile ? "accepted" : "refused", profile };
}
