import { expect, test } from "vitest";
import { GitHubClientError } from "#/lib/adapters/github/errors.ts";
import { createAccessLevelReader } from "#/lib/adapters/github/read-levels.ts";

test("every page is read, an unchanged page is reused, and a forbidden or suspended installation is omitted", async () => {
  const repositories = Array.from({ length: 250 }, (_, id) => ({
    id,
    permissions: { admin: false, push: id > 99 },
  }));
  const responseStatuses: number[] = [];
  async function handleRestRequest(_route: string, { installation_id, page, headers }) {
    if (installation_id === 2)
      throw new GitHubClientError(403, "Resource protected by organization SAML enforcement");
    if (installation_id === 3) throw new Error(`Suspended installation ${installation_id} was requested`);
    const responseBody =
      installation_id === 1
        ? { total_count: 250, repositories: repositories.slice((page - 1) * 100, page * 100) }
        : {
            total_count: 3,
            installations: [{ id: 1 }, { id: 2 }, { id: 3, suspended_at: "2026-01-01T00:00:00Z" }],
          };
    const etag = JSON.stringify(responseBody);
    responseStatuses.push(headers["if-none-match"] === etag ? 304 : 200);
    return responseStatuses.at(-1) === 304
      ? { status: 304, data: null, headers: {} }
      : { status: 200, data: responseBody, headers: { etag } };
  }
  const readLevels = createAccessLevelReader();
  const initialLevelsByRepositoryId = await readLevels({ requestRest: handleRestRequest }, 7);
  expect([
    initialLevelsByRepositoryId.size,
    initialLevelsByRepositoryId.get(99),
    initialLevelsByRepositoryId.get(249),
  ]).toEqual([250, "read", "write"]);

  repositories[249].permissions.admin = true;
  expect(await readLevels({ requestRest: handleRestRequest }, 7)).toEqual(
    initialLevelsByRepositoryId.set(249, "admin"),
  );
  expect(responseStatuses).toEqual([200, 200, 200, 200, 304, 304, 304, 200]);
});
