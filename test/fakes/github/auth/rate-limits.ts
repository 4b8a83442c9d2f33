import { HttpError } from "#/test/fakes/github/model/errors.ts";
import type { GitHubState } from "#/test/fakes/github/model/github-state.ts";
import type { ApiCaller } from "./tokens.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

export const GITHUB_LIMITS = {
  requestsPerHour: 5000,
  restPointsPerMinute: 900,
  graphqlPointsPerMinute: 2000,
  creationsPerMinute: 80,
  creationsPerHour: 500,
  /** The maximum count of rate-limited requests before a violation. GitHub does not document its limit. */
  rejectionsPerMinute: 100,
  /** Simulates GitHub's query timeout: a query that requests more nodes than this times out. */
  graphqlNodesPerQuery: Number.POSITIVE_INFINITY,
};

export type GitHubLimits = typeof GITHUB_LIMITS;
type RateLimitResource = "core" | "graphql";

interface RateLimitWindow {
  usedCount: number;
  endsAt: number;
}

/** Counts requests in fixed windows, per installation or user. */
export class RateLimiter {
  readonly #windowsByKey = new Map<string, RateLimitWindow>();
  private readonly githubState: GitHubState;
  readonly limits: GitHubLimits;

  constructor(githubState: GitHubState, limits: GitHubLimits) {
    this.githubState = githubState;
    this.limits = limits;
  }

  /** Charges `request` to the secondary limits of `caller`. Throws if a primary or secondary limit is exhausted. */
  admitRequest(
    caller: ApiCaller,
    resource: RateLimitResource,
    request: { isWrite: boolean; creationCount: number },
  ): void {
    const { limits } = this;
    if (this.#getWindow(caller, resource, HOUR_MS).usedCount >= limits.requestsPerHour) {
      this.#countRejection(caller);
      const message = "API rate limit exceeded";
      const error = { type: "RATE_LIMITED", message };
      const headers = this.chargeRequest(caller, resource, 0);
      throw resource === "core"
        ? new HttpError(403, message, undefined, headers)
        : new HttpError(200, message, [error], headers);
    }
    const maxPointCount = resource === "core" ? limits.restPointsPerMinute : limits.graphqlPointsPerMinute;
    const charges: [RateLimitWindow, number, number][] = [
      [this.#getWindow(caller, `${resource} points`, MINUTE_MS), request.isWrite ? 5 : 1, maxPointCount],
      [this.#getWindow(caller, "creations", MINUTE_MS), request.creationCount, limits.creationsPerMinute],
      [this.#getWindow(caller, "creations", HOUR_MS), request.creationCount, limits.creationsPerHour],
    ];
    for (const [window, chargeAmount, maxUsedCount] of charges) {
      if (window.usedCount + chargeAmount <= maxUsedCount) continue;
      this.#countRejection(caller);
      const headers = {
        "retry-after": String(Math.ceil((window.endsAt - this.githubState.getTimeMs()) / 1000)),
      };
      throw new HttpError(403, "You have exceeded a secondary rate limit.", undefined, headers);
    }
    for (const [window, chargeAmount] of charges) window.usedCount += chargeAmount;
  }

  /** Deducts `costPoints` from the primary limit of `caller` for `resource`, and returns the rate limit headers. */
  chargeRequest(caller: ApiCaller, resource: RateLimitResource, costPoints: number): Record<string, string> {
    const window = this.#getWindow(caller, resource, HOUR_MS);
    window.usedCount += costPoints;
    return {
      "x-ratelimit-limit": String(this.limits.requestsPerHour),
      "x-ratelimit-remaining": String(Math.max(0, this.limits.requestsPerHour - window.usedCount)),
      "x-ratelimit-used": String(window.usedCount),
      "x-ratelimit-reset": String(Math.ceil(window.endsAt / 1000)),
      "x-ratelimit-resource": resource,
    };
  }

  #countRejection(caller: ApiCaller): void {
    if (++this.#getWindow(caller, "rejections", MINUTE_MS).usedCount === this.limits.rejectionsPerMinute + 1)
      this.githubState.violations.push(
        `${caller.account.login} sent over ${this.limits.rejectionsPerMinute} requests in a minute while rate limited`,
      );
  }

  #getWindow(caller: ApiCaller, windowName: string, durationMs: number): RateLimitWindow {
    const key = [
      caller.kind === "installation" ? caller.installation.id : caller.account.id,
      windowName,
      durationMs,
    ].join();
    const nowMs = this.githubState.getTimeMs();
    const existingWindow = this.#windowsByKey.get(key);
    const window =
      existingWindow && existingWindow.endsAt > nowMs
        ? existingWindow
        : { usedCount: 0, endsAt: nowMs + durationMs };
    this.#windowsByKey.set(key, window);
    return window;
  }
}
