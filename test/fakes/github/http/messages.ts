import type { IncomingHttpHeaders } from "node:http";
import type { RateLimiter } from "#/test/fakes/github/auth/rate-limits.ts";
import type { TokenStore } from "#/test/fakes/github/auth/tokens.ts";
import type { OAuthApp } from "#/test/fakes/github/auth/web-flow.ts";
import { ContractViolation } from "#/test/fakes/github/model/errors.ts";
import type { GitHubState } from "#/test/fakes/github/model/github-state.ts";
import type { AppRegistration } from "#/test/fakes/github/registration/manifest.ts";
import type { WebhookOutbox } from "#/test/fakes/github/webhooks/outbox.ts";

export interface GitHubServices {
  githubState: GitHubState;
  tokens: TokenStore;
  rateLimiter: RateLimiter;
  webhooks: WebhookOutbox;
  oauth: OAuthApp;
  registration: AppRegistration;
}

export interface HttpRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface HttpResponse {
  status: number;
  headers?: Record<string, string>;
  /** The response body. Serialized as JSON unless it is a string or a Buffer. */
  body?: unknown;
  /** Rewrites `json`, the serialized `body`, after schema validation. */
  rewriteJson?(json: string): string;
}

/** Serves GitHub pages that the fake does not implement. Returns undefined to fall through to the fake. */
export type PageHandler = (services: GitHubServices, request: HttpRequest) => HttpResponse | undefined;

export function parseJsonBody({ body }: HttpRequest): unknown {
  try {
    return body.length === 0 ? {} : JSON.parse(body.toString());
  } catch {
    throw new ContractViolation(400, "Problems parsing JSON");
  }
}
