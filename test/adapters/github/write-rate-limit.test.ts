import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { acquireWritePermit, WRITE_PERMITS_PER_MINUTE } from "#/db/queries/write-rate-limit.ts";
import { GitHubRateLimitError } from "#/lib/adapters/github/errors.ts";
import { withWriteRateLimit } from "#/lib/adapters/github/write-rate-limit.ts";
import { openTestDatabase } from "#/test/support/database.ts";

test("each installation has its own per-minute write limit, which is enforced under concurrent requests", async () => {
  const { db, close } = await openTestDatabase();
  onTestFinished(close);

  const permitResults = await Promise.all(
    Array.from({ length: WRITE_PERMITS_PER_MINUTE + 5 }, () => acquireWritePermit(db, 1)),
  );
  const retryTimes = permitResults.filter(Boolean);
  expect(retryTimes).toHaveLength(5);
  for (const retryAt of retryTimes) expect(retryAt.getTime()).toBeGreaterThan(Date.now());
  expect(await acquireWritePermit(db, 2)).toBeNull();

  await db.execute(sql`update write_turns set taken_at[75] = now() - interval '1 minute'`);
  expect(await acquireWritePermit(db, 1)).toBeNull();
  expect(await acquireWritePermit(db, 1)).not.toBeNull();
});

test("with no permit left, a write is deferred unless it has already started", async () => {
  const sentRoutes = [];
  const api = { requestRest: async (route) => sentRoutes.push(route) };
  const permitResults = [new Date(), null, new Date(), null];
  const acquirePermit = async () => permitResults.shift();

  await expect(withWriteRateLimit(api, acquirePermit).requestRest("deferred")).rejects.toThrow(
    GitHubRateLimitError,
  );
  const rateLimitedApi = withWriteRateLimit(api, acquirePermit);
  await rateLimitedApi.requestRest("first");
  await rateLimitedApi.requestRest("second");
  expect(sentRoutes).toEqual(["first", "second"]);
  expect(permitResults).toEqual([]);
});
