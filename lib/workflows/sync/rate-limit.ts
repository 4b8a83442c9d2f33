import { extendRateLimit } from "#/db/queries/rate-limits.ts";
import type { GitHubRateLimitError } from "#/lib/adapters/github/errors.ts";
import type { AccountRow } from "#/lib/domain/records/repository.ts";
import type { Services } from "#/lib/workflows/services.ts";

/** Returns the reset time of the installation's rate limit, or null if it is not rate limited. */
export function getRateLimitEnd({ rateLimitedUntil }: AccountRow, now: Date): Date | null {
  return rateLimitedUntil && rateLimitedUntil > now ? rateLimitedUntil : null;
}

/** GitHub can ban an App that sends requests while it is rate limited, so the limit is stored for all processes. */
export async function recordRateLimit(
  { db }: Services,
  accountId: number,
  rateLimitError: GitHubRateLimitError,
): Promise<void> {
  if (rateLimitError.scope === "token") await extendRateLimit(db, accountId, rateLimitError.retryAt);
}
