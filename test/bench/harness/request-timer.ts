import { createSecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import { getSessionCookieName } from "#/lib/server/auth/cookie.ts";
import { startSession } from "#/lib/server/auth/sessions.ts";
import { openDatabaseFromEnv } from "#/test/support/database.ts";
import type { BenchmarkDeployment } from "./deployment.ts";

/** Signs in as `login`, and returns the request headers of the session. */
export async function createSessionHeaders({ env, github, server }: BenchmarkDeployment, login: string) {
  const { db, close } = await openDatabaseFromEnv(env);
  const secret = await startSession(
    { db, secretCipher: createSecretCipher(env.TRIBUNAL_SECRET_KEY) },
    { id: github.getAccountId(login), login, name: null },
    github.authorizeUser(login),
  ).finally(close);
  return { cookie: `${getSessionCookieName(server.url)}=${secret}` };
}

/** Resolves to a function that measures a request's time to last byte in milliseconds, as the user `login`. */
export async function createRequestTimer(
  deployment: BenchmarkDeployment,
  login: string,
): Promise<(path: string) => Promise<number>> {
  const { repos, server } = deployment;
  const headers = await createSessionHeaders(deployment, login);

  return async (path) => {
    const url = `${server.url}${path}`
      .replace("ACTIVE", `${repos[0]?.id}`)
      .replace("DORMANT", `${repos.at(-1)?.id}`)
      .replace("HALF_A_YEAR_AGO", `${(Date.now() - 182 * 86_400_000) * 1000}-1`);
    const startedAt = performance.now();
    const response = await fetch(url, { headers, redirect: "manual" });
    const text = await response.text();
    const durationMs = performance.now() - startedAt;
    // A page that fails after streaming has started still responds 200, with the error's digest in the body.
    if (response.status !== 200 || /data-dgst=|\$RX\(/.test(text))
      throw new Error(
        `${path} returned status ${response.status}: ${text.slice(0, 300)}\n${server.getOutput()}`,
      );
    return durationMs;
  };
}
