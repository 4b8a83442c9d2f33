import { expect, test } from "vitest";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createApiWithHeaders, createUserApi, setInstanceOwner } from "#/test/support/api.ts";

test("a bulk update checks permissions, writes audit entries and reports failures per repository", async () => {
  const app = await startTestApp();
  const createRepository = async (name, collaborators) =>
    (await app.runAndWaitUntilIdle(app.github.createRepository(`acme/${name}`, { collaborators }))).id;
  const [shopId, billingId] = [app.repo.id, await createRepository("billing", { maintainer: "admin" })];
  const writableId = await createRepository("docs", { maintainer: "write", administrator: "admin" });
  const hiddenId = await createRepository("vault", { administrator: "admin" });
  await setInstanceOwner(app, "owner");
  const { client } = await createUserApi(app, "maintainer");
  const { client: adminClient } = await createUserApi(app, "administrator");
  const updateRepositories = async (repositoryIds, fields) =>
    (await client.repositories.bulkUpdate({ repositoryIds, ...fields })).results.map(
      ({ repository, error }) => error?.status ?? `${repository.status} ${repository.mode}`,
    );

  expect(
    await updateRepositories([shopId, writableId, hiddenId, 987_654, billingId, shopId], {
      action: "connect",
      mode: "observe",
    }),
  ).toEqual(["connected observe", 403, 404, 404, "connected observe"]);
  for (const repositoryId of [writableId, hiddenId])
    expect(await adminClient.repositories.get({ repositoryId })).toMatchObject({
      status: "new",
      mode: "decide",
    });

  await client.repositories.disconnect({ repositoryId: billingId });
  expect(await updateRepositories([billingId, shopId], { action: "pause" })).toEqual([409, "paused observe"]);
  expect(await updateRepositories([billingId, shopId], { action: "set_mode", mode: "advise" })).toEqual([
    409,
    "paused advise",
  ]);
  expect(await updateRepositories([shopId], { action: "resume" })).toEqual(["connected advise"]);
  expect(await client.repositories.get({ repositoryId: billingId })).toMatchObject({
    status: "disconnected",
    mode: "observe",
  });

  const countAuditEntries = async (apiClient, repositoryId) =>
    (await apiClient.activity.audit({ repositoryId })).items.length;
  // shop: two policy versions, connect, pause and resume. billing: one policy version, connect and disconnect.
  expect([await countAuditEntries(client, shopId), await countAuditEntries(client, billingId)]).toEqual([
    5, 3,
  ]);
  expect(await countAuditEntries(adminClient, writableId)).toBe(0);

  const { client: ownerClient } = await createUserApi(app, "owner");
  await ownerClient.policy.account.save({
    accountId: app.repo.ownerId,
    baseVersion: null,
    values: { locked_keys: ["mode"] },
  });
  const { results } = await client.repositories.bulkUpdate({
    repositoryIds: [shopId],
    action: "set_mode",
    mode: "observe",
  });
  expect(results[0].error).toMatchObject({ status: 400, data: { issues: [{ field: "values.mode" }] } });

  const { token } = await client.tokens.create({ name: "reading", ceiling: "read" });
  const { client: tokenClient } = createApiWithHeaders(app, { authorization: `Bearer ${token}` });
  expect(
    await tokenClient.repositories.bulkUpdate({ repositoryIds: [shopId], action: "pause" }),
  ).toMatchObject({
    results: [{ repository: null, error: { status: 403 } }],
  });

  for (const [repositoryIds, fields] of [
    [[], { action: "pause" }],
    [Array.from({ length: 101 }, () => shopId), { action: "pause" }],
    [[shopId], { action: "set_mode" }],
    [[shopId], { action: "pause", mode: "observe" }],
  ])
    await expect(updateRepositories(repositoryIds, fields)).rejects.toMatchObject({ status: 400 });
  expect(await client.repositories.get({ repositoryId: shopId })).toMatchObject({ status: "connected" });
});
