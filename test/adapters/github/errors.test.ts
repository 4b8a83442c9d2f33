import { expect, onTestFinished, test, vi } from "vitest";
import {
  classifyGitHubError,
  classifyGraphqlError,
  GitHubClientError,
  GitHubGraphqlError,
  GitHubRateLimitError,
  GitHubUnavailableError,
  GitHubWriteThrottledError,
} from "#/lib/adapters/github/errors.ts";

const buildRateLimitHeaders = (resetTime) => ({
  "x-ratelimit-remaining": "0",
  "x-ratelimit-reset": resetTime,
});

test.each([
  [
    "retry-after takes precedence over x-ratelimit-reset",
    403,
    "Forbidden",
    { ...buildRateLimitHeaders("1900"), "retry-after": "30" },
    30,
  ],
  [
    "an exhausted rate limit is retried at its reset time",
    403,
    "Forbidden",
    buildRateLimitHeaders("1900"),
    900,
  ],
  ["a reset time in the past gives a 1 s retry delay", 403, "Forbidden", buildRateLimitHeaders("990"), 1],
  [
    "an exhausted rate limit without a reset time gives a 60 s retry delay",
    403,
    "Forbidden",
    buildRateLimitHeaders(undefined),
    60,
  ],
  ["an invalid retry-after gives a 60 s retry delay", 429, "Too many", { "retry-after": "soon" }, 60],
  ["a throttled write is classified as a rate limit", 422, "was submitted too quickly", {}, 60],
])("%s", (_name, status, message, headers, delaySeconds) => {
  vi.setSystemTime(1000_000);
  onTestFinished(() => void vi.useRealTimers());
  const error = classifyGitHubError({ status, message, response: { headers, data: { message } } });
  expect(error).toBeInstanceOf(GitHubRateLimitError);
  expect(error.retryAt).toEqual(new Date((1000 + delaySeconds) * 1000));
});

test("only a permanent failure is classified as a client error", () => {
  const isClientError = (status) =>
    classifyGitHubError({ status, message: "No", response: {} }) instanceof GitHubClientError;
  expect([200, 401, 403, 404, 408, 422, 429, 500, 502].filter(isClientError)).toEqual([403, 404, 422]);
});

test.each([
  [405, { message: 'Required status check "rate limit tests" is expected.' }, GitHubClientError],
  [403, { message: 'Rule "You have exceeded a secondary rate limit" is violated.' }, GitHubClientError],
  [
    422,
    { message: "Unprocessable Entity", errors: ['Path "was submitted too quickly" is invalid'] },
    GitHubClientError,
  ],
  [405, { message: 'Required status check "Base branch was modified" is expected.' }, GitHubClientError],
  [405, { message: "Base branch was modified. Review and try the merge again." }, GitHubUnavailableError],
  [500, { message: "rate limit" }, GitHubUnavailableError],
  [403, { message: "You have exceeded a secondary rate limit." }, GitHubRateLimitError],
  [
    422,
    { message: "Validation Failed", errors: [{ message: "was submitted too quickly" }] },
    GitHubWriteThrottledError,
  ],
])(
  "status %i with body %j is classified by its status and message prefix",
  (status, responseBody, expectedClass) => {
    expect(
      classifyGitHubError({ status, message: responseBody.message, response: { data: responseBody } })
        .constructor,
    ).toBe(expectedClass);
  },
);

test.each([
  ["RATE_LIMITED", GitHubRateLimitError],
  ["UNPROCESSABLE", GitHubClientError],
  ["STALE_DATA", GitHubClientError],
  ["NEW_TYPE", GitHubGraphqlError],
  [undefined, GitHubGraphqlError],
])("a GraphQL error is classified by its type %s", (type, expectedClass) => {
  expect(classifyGraphqlError({ type, message: '"rate limit tests" failed' }, {}).constructor).toBe(
    expectedClass,
  );
});
