import { expect, test } from "vitest";
import { personalToken } from "#/db/schema/index.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createApiWithHeaders, createUserApi, setInstanceOwner } from "#/test/support/api.ts";

test("a personal token is shown once, is limited to its owner's permissions, and stops working when revoked or expired", async () => {
  const app = await startTestApp();
  await setInstanceOwner(app, "maintainer");
  const [maintainerApi, collaboratorApi] = [
    await createUserApi(app, "maintainer"),
    await createUserApi(app, "colleague"),
  ];
  const createToken = async ({ client }, maxAccessLevel, expiresInDays?) => {
    const createdToken = await client.tokens.create({
      name: maxAccessLevel,
      ceiling: maxAccessLevel,
      expiresInDays,
    });
    return {
      ...createdToken,
      ...createApiWithHeaders(app, { authorization: `Bearer ${createdToken.token}` }),
    };
  };
  const [readToken, adminToken, cappedToken] = [
    await createToken(maintainerApi, "read"),
    await createToken(maintainerApi, "admin", 7),
    await createToken(collaboratorApi, "admin"),
  ];
  await expect(createToken(maintainerApi, "read")).rejects.toMatchObject({
    data: { issues: [{ field: "name" }] },
  });
  const buildExpectedViewer = (level, isOwner) => ({
    via: "token",
    isOwner,
    repositories: [{ id: app.repo.id, level }],
  });
  expect(await readToken.client.me()).toMatchObject(buildExpectedViewer("read", false));
  expect(await adminToken.client.me()).toMatchObject(buildExpectedViewer("admin", true));
  expect(await cappedToken.client.me()).toMatchObject(buildExpectedViewer("write", false));
  await expect(adminToken.client.tokens.create({ name: "another" })).rejects.toMatchObject({ status: 403 });

  const { items: listedTokens } = await maintainerApi.client.tokens.list();
  expect(listedTokens).toMatchObject([
    {
      name: "admin",
      hint: adminToken.token.slice(-4),
      expiresAt: expect.any(String),
      lastUsedAt: expect.any(String),
    },
    { name: "read", expiresAt: null },
  ]);
  expect(JSON.stringify([listedTokens, await app.db.select().from(personalToken)])).not.toContain(
    adminToken.token.slice(4),
  );

  await expect(collaboratorApi.client.tokens.revoke({ tokenId: readToken.id })).rejects.toMatchObject({
    status: 404,
  });
  await maintainerApi.client.tokens.revoke({ tokenId: readToken.id });
  expect((await readToken.fetch("/me", { headers: maintainerApi.headers })).status).toBe(401);
  await app.db.update(personalToken).set({ expiresAt: new Date(0) });
  expect((await adminToken.fetch("/me")).status).toBe(401);
  expect((await maintainerApi.fetch("/openapi.json")).status).toBe(200);
});
