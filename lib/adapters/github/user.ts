import { Octokit } from "@octokit/core";
import { createApi, type GitHubApi } from "./api.ts";

/** The App as an OAuth client. */
export type OAuthClient = { url: string; apiUrl: string; clientId: string; clientSecret: string };

/** `refreshToken` and `expiresAt` are null if the App has disabled token expiry. */
export type OAuthTokens = { accessToken: string; refreshToken: string | null; expiresAt: number | null };

export type TokenResponse = { access_token?: string; refresh_token?: string; expires_in?: number };

export const TOKEN_REFRESH_TIMEOUT_MS = 15_000;

export function toOAuthTokens({ access_token = "", refresh_token, expires_in }: TokenResponse): OAuthTokens {
  return {
    accessToken: access_token,
    refreshToken: refresh_token ?? null,
    expiresAt: expires_in ? Date.now() + expires_in * 1000 : null,
  };
}

/** Returns null if GitHub rejects `refreshToken`. A successful refresh invalidates the previous tokens. */
export async function refreshOAuthTokens(
  client: OAuthClient,
  refreshToken: string,
): Promise<OAuthTokens | null> {
  const response = await fetch(`${client.url}/login/oauth/access_token`, {
    method: "POST",
    headers: { accept: "application/json", "user-agent": "tribunal" },
    body: new URLSearchParams({
      client_id: client.clientId,
      client_secret: client.clientSecret,
      grant_type: "refresh_token",
      refresh_token: refreshToken,
    }),
    signal: AbortSignal.timeout(TOKEN_REFRESH_TIMEOUT_MS),
  });
  // This endpoint reports errors with status 200.
  const tokenResponse: TokenResponse & { error?: string } = response.ok ? await response.json() : {};
  if (tokenResponse.access_token) return toOAuthTokens(tokenResponse);
  if (tokenResponse.error === "bad_refresh_token") return null;
  throw new Error(`Could not refresh a user's GitHub OAuth token: ${tokenResponse.error ?? response.status}`);
}

export function createUserApi(apiUrl: string, accessToken: string): GitHubApi {
  return createApi(new Octokit({ baseUrl: apiUrl, userAgent: "tribunal", auth: accessToken }), apiUrl);
}
