import { App } from "@octokit/app";
import { Octokit } from "@octokit/core";
import { createApi, type GitHubApi, isNotFound } from "./api.ts";
import type { AppSettings } from "./app.ts";
import { type AppOwner, fetchApp, getOwnerPath, toAppOwner } from "./app-owner.ts";
import { GitHubClientError, GitHubUnauthorizedError } from "./errors.ts";
import type { OAuthClient } from "./user.ts";

export type AppProfile = {
  name: string;
  url: string;
  settingsUrl: string;
  owner: AppOwner;
};

export type ManifestConversion = {
  id: number;
  pem: string;
  client_id: string;
  client_secret: string;
  webhook_secret: string | null;
};

const TIMEOUT_MS = 15_000;

/**
 * Exchanges the manifest `code` for the new App's credentials. Returns null if `code` is used or expired.
 */
export async function convertManifest(apiUrl: string, code: string): Promise<ManifestConversion | null> {
  const api = createApi(new Octokit({ baseUrl: apiUrl, userAgent: "tribunal" }), apiUrl);
  return api.requestRest("POST /app-manifests/{code}/conversions", { code }).then(
    ({ data }) => data,
    (error) => (isNotFound(error) ? null : Promise.reject(error)),
  );
}

/** Returns a client that authenticates as the App `appId`, not as an installation. */
export function createAppApi({ apiUrl, appId, privateKey }: AppSettings): GitHubApi {
  const app = new App({
    appId,
    privateKey,
    Octokit: Octokit.defaults({ baseUrl: apiUrl, userAgent: "tribunal" }),
  });
  return createApi(app.octokit, apiUrl);
}

/** Returns null if GitHub rejects `appId` and `privateKey`. */
export async function readAppProfile(settings: AppSettings): Promise<AppProfile | null> {
  try {
    const { slug, name, html_url, owner } = await fetchApp(createAppApi(settings));
    const settingsUrl = `${settings.url}${getOwnerPath(owner)}/settings/apps/${slug}`;
    return { name, url: html_url, settingsUrl, owner: toAppOwner(owner) };
  } catch (error) {
    if (error instanceof GitHubUnauthorizedError || isNotFound(error)) return null;
    throw error;
  }
}

/**
 * Returns whether GitHub accepts `clientId` and `clientSecret`. No route validates them, so the result is inferred from
 * the error for an invalid OAuth code.
 */
export async function isClientAccepted({ url, clientId, clientSecret }: OAuthClient): Promise<boolean> {
  const response = await fetch(`${url}/login/oauth/access_token`, {
    method: "POST",
    headers: { accept: "application/json", "user-agent": "tribunal" },
    body: new URLSearchParams({ client_id: clientId, client_secret: clientSecret, code: "none" }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status === 404) return false;
  if (!response.ok)
    throw new Error(`GitHub returned HTTP ${response.status} for POST ${url}/login/oauth/access_token`);
  return (await response.json()).error !== "incorrect_client_credentials";
}

/** Returns whether the user that `api` authenticates can access the installation `installationId`. */
export function canAccessInstallation(api: GitHubApi, installationId: number): Promise<boolean> {
  return api
    .requestRest("GET /user/installations/{installation_id}/repositories", {
      installation_id: installationId,
      per_page: 1,
    })
    .then(
      () => true,
      (error) => (error instanceof GitHubClientError ? false : Promise.reject(error)),
    );
}
