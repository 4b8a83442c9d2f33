import { expect, test } from "vitest";
import { resolveOrigin, resolveRedirectUrl } from "#/lib/domain/access/origin.ts";
import { computeRights } from "#/lib/domain/access/rights.ts";

test("an account's admin is an admin of all its connected repositories", () => {
  const repositories = [
    { id: 1, accountId: 10, isConnected: true },
    { id: 2, accountId: 10, isConnected: true },
    { id: 3, accountId: 10, isConnected: false },
    { id: 4, accountId: 20, isConnected: false },
  ];
  const computeAccountLevels = (grantedLevelsById, maxAccessLevel = "admin") => {
    const levelsByRepositoryId = new Map(
      Object.entries(grantedLevelsById).map(([id, level]) => [Number(id), level]),
    );
    return Object.fromEntries(
      computeRights({
        githubLevelsByRepositoryId: levelsByRepositoryId,
        repositories,
        isInstanceOwner: false,
        maxLevel: maxAccessLevel,
      }).levelsByAccountId,
    );
  };
  expect(computeAccountLevels({ 1: "admin", 2: "admin" })).toEqual({ 10: "admin" });
  expect(computeAccountLevels({ 1: "admin", 2: "admin" }, "write")).toEqual({ 10: "read" });
  expect(computeAccountLevels({ 1: "admin", 2: "write" })).toEqual({ 10: "read" });
  expect(computeAccountLevels({ 1: "admin", 4: "admin", 5: "admin" })).toEqual({ 10: "read", 20: "read" });
});

test.each([
  [{ host: "127.0.0.1:3000" }, null, "http://127.0.0.1:3000"],
  [{ host: "127.0.0.1:3000" }, "http://localhost:3000", "http://127.0.0.1:3000"],
  [{ host: "127.0.0.1:3000" }, "https://review.example", "https://review.example"],
  [
    { host: "app", "x-forwarded-host": "a.example, b", "x-forwarded-proto": "https" },
    null,
    "https://a.example",
  ],
])("with %j and the URL %s, the origin is %s", (headers, publicUrl, origin) => {
  expect(resolveOrigin(new Headers(headers), publicUrl)).toBe(origin);
});

test("sign-in redirects only to the same origin", () => {
  const origin = "https://review.example";
  expect(resolveRedirectUrl(origin, "/pulls/1?tab=diff")).toBe(`${origin}/pulls/1?tab=diff`);
  for (const redirectTarget of [
    "//other.example",
    "/\\other.example",
    `${origin}.other.example`,
    "javascript:1",
    "http://",
  ]) {
    expect(resolveRedirectUrl(origin, redirectTarget)).toBe(`${origin}/`);
  }
});
