import { createORPCClient } from "@orpc/client";
import { OpenAPILink } from "@orpc/openapi-client/fetch";
import { parseErrorBody } from "#/lib/server/api/error-body.ts";
import type { ApiClient } from "#/lib/server/api/router.ts";
import { setOwnerId } from "#/lib/server/auth/owner.ts";
import type { TestApp } from "#/test/scenarios/test-app.ts";

type ApiTestContext = Pick<TestApp, "github" | "runtime">;

const TEST_ORIGIN = "http://tribunal.test";

/** Returns an API client signed in as `login`, or anonymous if it is null. Its errors have a `status`. */
export async function createUserApi(app: ApiTestContext, login: string | null) {
  if (login === null) return createApiWithHeaders(app, {});
  const profile = { id: app.github.getAccountId(login), login, name: null };
  const secret = await app.runtime.auth.startSession(profile, app.github.authorizeUser(login));
  return createApiWithHeaders(app, { cookie: `tribunal.session=${secret}` });
}

export function createApiWithHeaders({ runtime }: Pick<TestApp, "runtime">, headers: Record<string, string>) {
  const link = new OpenAPILink(runtime.api.contract, {
    url: `${TEST_ORIGIN}/api/v1`,
    headers,
    customErrorResponseBodyDecoder: parseErrorBody,
    fetch: (request) => runtime.api.handleRequest(request),
  });
  return {
    client: createORPCClient<ApiClient>(link),
    headers,
    /** `path` is relative to /api/v1. `json` is sent as the body. */
    fetch: (path: string, { json, ...init }: RequestInit & { json?: unknown } = {}) =>
      runtime.api.handleRequest(
        new Request(`${TEST_ORIGIN}/api/v1${path}`, {
          ...(json !== undefined && { method: "POST", body: JSON.stringify(json) }),
          ...init,
          headers: { "content-type": "application/json", ...headers, ...init.headers },
        }),
      ),
  };
}

export function setInstanceOwner({ github, runtime }: ApiTestContext, login: string) {
  return setOwnerId(runtime.db, github.getAccountId(login));
}
