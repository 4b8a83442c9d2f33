import { headers } from "next/headers";
import NextAuth, { type NextAuthConfig } from "next-auth";
import GitHub, { type GitHubProfile } from "next-auth/providers/github";
import { resolveOrigin, resolveRedirectUrl } from "#/lib/domain/access/origin.ts";
import type { AuthService } from "#/lib/server/auth/auth.ts";
import { getSessionCookieName, SESSION_TTL_SECONDS } from "#/lib/server/auth/cookie.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

type OAuthClient = NonNullable<ReturnType<AuthService["getOAuthClient"]>>;

export const { handlers, signIn, signOut } = NextAuth(async () => buildAuthConfig(await getCurrentOrigin()));

export async function getCurrentOrigin(): Promise<string> {
  return resolveOrigin(await headers(), getCurrentRuntime().getPublicUrl());
}

function buildAuthConfig(origin: string): NextAuthConfig {
  const { auth, log } = getCurrentRuntime();
  const client = auth.getOAuthClient();
  return {
    providers: client ? [createGitHubProvider(client, origin)] : [],
    basePath: "/api/auth",
    secret: auth.cookieSecret,
    trustHost: true,
    useSecureCookies: origin.startsWith("https:"),
    cookies: { sessionToken: { name: getSessionCookieName(origin) } },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    session: { strategy: "jwt", maxAge: SESSION_TTL_SECONDS },
    // The cookie holds a session row's secret instead of a JWT, so that sessions can be revoked and the API can read
    // it.
    jwt: { encode: ({ token }) => String(token?.secret), decode: ({ token }) => ({ secret: token }) },
    callbacks: {
      async jwt({ token, account, profile }) {
        if (!account || !profile) return token;
        const { id, login, name } = profile as unknown as GitHubProfile;
        return { secret: await auth.startSession({ id, login, name }, account) };
      },
      redirect: ({ url }) => resolveRedirectUrl(origin, url),
    },
    events: {
      signOut: (signOutEvent) =>
        "token" in signOutEvent ? auth.endSession(String(signOutEvent.token?.secret)) : undefined,
    },
    logger: { error: (error) => log.warn({ reason: getErrorReason(error) }, "Sign-in failed") },
  };
}

function createGitHubProvider(
  { url, apiUrl, clientId, clientSecret }: OAuthClient,
  origin: string,
): ReturnType<typeof GitHub> {
  return GitHub({
    clientId,
    clientSecret,
    enterprise: { baseUrl: url },
    checks: ["pkce", "state"],
    client: { token_endpoint_auth_method: "client_secret_post" },
    // GitHub App user tokens have no scopes.
    authorization: { params: { scope: "", redirect_uri: `${origin}/api/auth/callback/github` } },
    // The default request also fetches email addresses, which Tribunal neither needs nor has permission to read.
    userinfo: {
      url: `${apiUrl}/user`,
      async request({ tokens }: { tokens: { access_token?: string } }) {
        const response = await fetch(`${apiUrl}/user`, {
          headers: { authorization: `Bearer ${tokens.access_token}`, "user-agent": "tribunal" },
        });
        if (!response.ok) throw new Error(`GET /user on GitHub returned status ${response.status}`);
        return response.json();
      },
    },
  });
}

/** Returns only a message, because the error objects contain the authorization code and the tokens. */
function getErrorReason({ message, cause }: Error): string {
  const { err, body } = (cause ?? {}) as { err?: Error; body?: { error?: string } };
  return body?.error ?? err?.message ?? message;
}
