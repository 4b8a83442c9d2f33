import { createHash, randomBytes } from "node:crypto";
import type { GitHubServices, HttpRequest, HttpResponse } from "#/test/fakes/github/http/messages.ts";
import type { Account } from "#/test/fakes/github/model/entities.ts";
import { createUnimplementedError } from "#/test/fakes/github/model/errors.ts";
import { REFRESH_TOKEN_LIFETIME_SECONDS, USER_TOKEN_LIFETIME_SECONDS } from "./tokens.ts";

const CODE_LIFETIME_MS = 600_000;

/** The App's OAuth client settings, and the authorization codes that are not yet exchanged. */
export class OAuthApp {
  readonly clientId = `Iv23li${randomBytes(7).toString("hex")}`;
  readonly clientSecret = randomBytes(20).toString("hex");
  /** The allowed OAuth callback URLs. Each test registers the URL of its instance. */
  readonly callbackUrls: string[] = [];
  readonly grantsByCode = new Map<
    string,
    { account: Account; redirectUri: string; challenge: string | null; expiresAt: number }
  >();
}

export function serveWebFlow(services: GitHubServices, request: HttpRequest): HttpResponse {
  const endpoint = `${request.method} ${request.url.pathname}`;
  if (endpoint.endsWith(" /login/oauth/authorize")) return handleAuthorizeRequest(services, request);
  if (endpoint !== "POST /login/oauth/access_token") throw createUnimplementedError(endpoint);
  const body = issueTokens(services, request);
  if (request.headers.accept?.includes("application/json")) return { status: 200, body };
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  return { status: 200, headers, body: String(new URLSearchParams(body as Record<string, string>)) };
}

/**
 * Serves the authorization page. A GET request renders a form with a button for each user, which posts `login` or
 * `cancel` to the same URL.
 */
function handleAuthorizeRequest(
  { githubState, oauth }: GitHubServices,
  { method, url, body }: HttpRequest,
): HttpResponse {
  const query = url.searchParams;
  if (query.get("client_id") !== oauth.clientId) return renderHtmlPage(404, "Page not found");
  const redirectUri = query.get("redirect_uri") ?? oauth.callbackUrls[0] ?? "";
  if (!oauth.callbackUrls.includes(redirectUri)) {
    return renderHtmlPage(400, "The redirect_uri is not associated with this application");
  }
  const challenge = query.get("code_challenge");
  if (challenge && query.get("code_challenge_method") !== "S256")
    return renderHtmlPage(400, "Only S256 is supported");
  if (method === "GET") {
    const users = [...githubState.accountsByLogin.values()].filter(
      ({ kind, isDeleted }) => kind === "User" && !isDeleted,
    );
    const buttons = users.map(({ login }) => `<button name="login" value="${login}">${login}</button>`);
    const form = `<form method="post">${buttons.join(" ")} <button name="cancel">Cancel</button></form>`;
    return renderHtmlPage(200, `Authorize ${githubState.app.slug}`, form);
  }

  const login = new URLSearchParams(body.toString()).get("login");
  const redirectUrl = new URL(redirectUri);
  if (login) {
    const code = randomBytes(10).toString("hex");
    const expiresAt = githubState.getTimeMs() + CODE_LIFETIME_MS;
    oauth.grantsByCode.set(code, {
      account: githubState.ensureAccount(login),
      redirectUri,
      challenge,
      expiresAt,
    });
    redirectUrl.searchParams.set("code", code);
  } else redirectUrl.searchParams.set("error", "access_denied");
  redirectUrl.searchParams.set("iss", `${githubState.url}/login/oauth`);
  if (query.has("state")) redirectUrl.searchParams.set("state", query.get("state") as string);
  return { status: 302, headers: { location: redirectUrl.href } };
}

function issueTokens({ githubState, oauth, tokens }: GitHubServices, { headers, body }: HttpRequest): object {
  const isJson = headers["content-type"]?.includes("json");
  const form = new URLSearchParams(isJson ? JSON.parse(body.toString()) : body.toString());
  if (form.get("client_id") !== oauth.clientId || form.get("client_secret") !== oauth.clientSecret) {
    return { error: "incorrect_client_credentials" };
  }
  if (form.get("grant_type") === "refresh_token") {
    const account = tokens.consumeRefreshToken(form.get("refresh_token") ?? "");
    return account ? buildTokenResponse(tokens.issueOAuthTokens(account)) : { error: "bad_refresh_token" };
  }
  const code = form.get("code") ?? "";
  const codeGrant = oauth.grantsByCode.get(code);
  oauth.grantsByCode.delete(code);
  if (!codeGrant || codeGrant.expiresAt <= githubState.getTimeMs()) return { error: "bad_verification_code" };
  if ((form.get("redirect_uri") ?? codeGrant.redirectUri) !== codeGrant.redirectUri) {
    return { error: "redirect_uri_mismatch" };
  }
  const computedChallenge = createHash("sha256")
    .update(form.get("code_verifier") ?? "")
    .digest("base64url");
  if (codeGrant.challenge && codeGrant.challenge !== computedChallenge) return { error: "invalid_grant" };
  return buildTokenResponse(tokens.issueOAuthTokens(codeGrant.account));
}

export function buildTokenResponse({
  accessToken,
  refreshToken,
}: {
  accessToken: string;
  refreshToken: string;
}) {
  return {
    access_token: accessToken,
    expires_in: USER_TOKEN_LIFETIME_SECONDS,
    refresh_token: refreshToken,
    refresh_token_expires_in: REFRESH_TOKEN_LIFETIME_SECONDS,
    scope: "",
    token_type: "bearer",
  };
}

export function renderHtmlPage(status: number, title: string, content = ""): HttpResponse {
  const body = `<!doctype html><html lang="en"><title>${title}</title><link rel="icon" href="data:,"><main><h1>${title}</h1>${content}</main></html>`;
  return { status, headers: { "content-type": "text/html; charset=utf-8" }, body };
}
