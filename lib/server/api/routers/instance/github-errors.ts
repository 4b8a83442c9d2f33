import { createUnavailableError } from "#/lib/server/api/errors.ts";

/** Maps a rejection of `request` to a 503 error. The cause is omitted, because it can contain credentials. */
export function withGitHubErrorMapping<Result>(request: Promise<Result>): Promise<Result> {
  return request.catch(() => {
    throw createUnavailableError("GitHub is not responding. Try again shortly.");
  });
}
