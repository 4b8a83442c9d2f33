import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getAppPrivateKey } from "./auth/app-jwt.ts";
import { GITHUB_LIMITS, type GitHubLimits, RateLimiter } from "./auth/rate-limits.ts";
import { TokenStore } from "./auth/tokens.ts";
import { buildTokenResponse, OAuthApp } from "./auth/web-flow.ts";
import { type RepositoryOptions, setUpRepository } from "./handles/repository.ts";
import { createListener } from "./http/listener.ts";
import type { PageHandler } from "./http/messages.ts";
import { RequestInterceptor } from "./http/request-interceptor.ts";
import type { Permissions } from "./model/entities.ts";
import { requireFound } from "./model/errors.ts";
import { GitHubState } from "./model/github-state.ts";
import { renameAccount } from "./model/ownership.ts";
import { AppRegistration } from "./registration/manifest.ts";
import { WebhookOutbox } from "./webhooks/outbox.ts";
import { buildWebhookPayload } from "./webhooks/payloads.ts";

export type { FilesByPath } from "./git/bare-repository.ts";
export type { PullHandle } from "./handles/pull.ts";
export type {
  PullOptions,
  RepositoryHandle,
  RepositoryOptions,
} from "./handles/repository.ts";
export type {
  CheckRunSnapshot,
  CommentSnapshot,
  ReviewSnapshot,
  ThreadSnapshot,
} from "./handles/snapshots.ts";
export type { LoggedRequest } from "./http/request-interceptor.ts";
export type { Delivery } from "./webhooks/outbox.ts";

export interface GitHubOptions {
  /** The delay added to every request. */
  latencyMs?: number;
  /** Overrides for the rate limits, which default to GitHub's. */
  limits?: Partial<GitHubLimits>;
  /** If false, there is no App until one is created from a manifest. */
  hasApp?: boolean;
  /** The slug of an enterprise that owns the App. It gets the same id as the organization "acme". */
  enterpriseSlug?: string;
  servePage?: PageHandler;
}

export type FakeGitHub = Awaited<ReturnType<typeof startGitHub>>;

/** Starts a stateful fake GitHub on loopback, with Enterprise Server's URL layout and one App owned by "acme". */
export async function startGitHub({
  latencyMs = 0,
  hasApp = true,
  limits,
  enterpriseSlug,
  servePage,
}: GitHubOptions = {}) {
  const storageDirectory = await mkdtemp(join(tmpdir(), "github-fake-"));
  // `keepAliveTimeout` is disabled, because a client could reuse an idle connection just as it times out.
  const server = createServer({ keepAliveTimeout: 0 }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const githubState = new GitHubState(
    `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    storageDirectory,
  );
  githubState.hasApp = hasApp;
  if (enterpriseSlug) githubState.enterprise = { id: githubState.app.owner.id, slug: enterpriseSlug };
  const oauth = new OAuthApp();
  const app = {
    id: githubState.app.id,
    slug: githubState.app.slug,
    botId: githubState.app.bot.id,
    privateKey: getAppPrivateKey(),
    webhookSecret: randomBytes(20).toString("hex"),
    clientId: oauth.clientId,
    clientSecret: oauth.clientSecret,
    callbackUrls: oauth.callbackUrls,
  };
  const tokens = new TokenStore(githubState);
  const interceptor = new RequestInterceptor();
  const webhooks = new WebhookOutbox(app);
  const registration = new AppRegistration(app);
  const services = {
    githubState,
    registration,
    tokens,
    webhooks,
    oauth,
    rateLimiter: new RateLimiter(githubState, { ...GITHUB_LIMITS, ...limits }),
  };
  server.on("request", createListener(services, interceptor, { latencyMs, servePage }));
  githubState.onEvent = (event) => {
    const payload = buildWebhookPayload(githubState, event);
    if (payload && registration.isSubscribed(event.name)) webhooks.publish(event.name, event.action, payload);
  };

  return {
    url: githubState.url,
    app,
    webhooks,
    requests: interceptor.requests,
    /** Schema violations, and calls that the fake does not implement. Must be empty at the end of a test. */
    violations: githubState.violations,
    failNext: interceptor.failNext.bind(interceptor),
    onRequest: interceptor.onRequest.bind(interceptor),

    createRepository: async (name: string, options: RepositoryOptions = {}) =>
      setUpRepository(githubState, name, options),
    issueToken: (login: string) => tokens.issueUserToken(githubState.ensureAccount(login)),
    /**
     * Returns a job's `GITHUB_TOKEN` with `permissions` on the repository `fullName`. The token acts as
     * `github-actions[bot]`.
     */
    issueWorkflowToken: (fullName: string, permissions: Permissions) =>
      tokens.issueWorkflowToken(requireFound(githubState.findRepository(fullName)), permissions),
    /** Returns the token response of the web flow for `login`, without a browser. */
    authorizeUser: (login: string) =>
      buildTokenResponse(tokens.issueOAuthTokens(githubState.ensureAccount(login))),
    revokeAuthorization(login: string) {
      const sender = githubState.ensureAccount(login);
      tokens.revokeAuthorization(sender);
      githubState.onEvent({ name: "github_app_authorization", action: "revoked", sender });
    },
    renameAccount: (login: string, newLogin: string) =>
      renameAccount(githubState, githubState.ensureAccount(login), newLogin),
    getAccountId: (login: string) => githubState.ensureAccount(login).id,
    deleteUser(login: string) {
      githubState.ensureAccount(login).isDeleted = true;
    },
    startApiLag: () => githubState.startApiLag(),
    expireTokens: () => tokens.expireInstallationTokens(),
    /** Advances the clock used for timestamps, token expiry and rate limits by `durationMs`. */
    advanceClock: (durationMs: number) => githubState.advanceClock(durationMs),

    async close() {
      webhooks.target = null;
      const closePromise = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closePromise;
      await rm(storageDirectory, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
