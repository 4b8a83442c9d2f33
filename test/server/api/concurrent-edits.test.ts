import { expect, test } from "vitest";
import { createChannelAddressStore } from "#/lib/workflows/notifications/address-store.ts";
import { CLEAN_FILES } from "#/test/scenarios/review/changes.ts";
import { startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi, setInstanceOwner } from "#/test/support/api.ts";

const CONFLICT_ERROR = { status: 409 };

test("a channel URL is stored atomically with its policy, and never overwrites a newer URL", async () => {
  const app = await startTestApp();
  await setInstanceOwner(app, "maintainer");
  const { client } = await createUserApi(app, "maintainer");
  await client.instance.setAllowedHosts({ hosts: ["127.0.0.1"] });
  const repositoryId = app.repo.id;
  const policyValues = { notify: [{ name: "team", kind: "slack" }] };
  const buildChannelAddress = (path, baseStoredAt) => ({
    name: "team",
    url: `http://127.0.0.1/${path}`,
    baseStoredAt,
  });
  const savePolicy = (baseVersion, address, extraValues = {}) =>
    client.policy.repository.save({
      repositoryId,
      baseVersion,
      values: { ...policyValues, ...extraValues },
      addresses: [address],
    });
  const readUrl = async () =>
    (
      await createChannelAddressStore(app.runtime, { kind: "repository", id: repositoryId }).findAddress(
        "team",
      )
    )?.url;

  await client.channels.repository.validate({ repositoryId, name: "team", url: "http://127.0.0.1/draft" });
  expect(await readUrl()).toBeUndefined();
  const { version } = await savePolicy(null, buildChannelAddress("first", null));
  const [{ storedAt }] = (await client.channels.repository.list({ repositoryId })).items;

  await expect(savePolicy(null, buildChannelAddress("second", storedAt))).rejects.toMatchObject(
    CONFLICT_ERROR,
  );
  await expect(
    savePolicy(version.id, buildChannelAddress("second", null), { merge: true }),
  ).rejects.toMatchObject(CONFLICT_ERROR);
  await expect(
    client.channels.repository.store({ repositoryId, ...buildChannelAddress("second", null) }),
  ).rejects.toMatchObject(CONFLICT_ERROR);
  expect(await readUrl()).toBe("http://127.0.0.1/first");
  expect((await client.policy.repository.get({ repositoryId })).values).toEqual(policyValues);

  await savePolicy(version.id, buildChannelAddress("second", storedAt));
  await expect(
    client.channels.repository.remove({ repositoryId, name: "team", baseStoredAt: storedAt }),
  ).rejects.toMatchObject(CONFLICT_ERROR);
  expect(await readUrl()).toBe("http://127.0.0.1/second");
});

test("a lesson that another writer rewrote cannot be accepted, edited or deleted from the older version", async () => {
  const app = await startTestApp();
  const pull = await app.openPull(CLEAN_FILES);
  await app.runAndWaitUntilIdle(pull.addComment("colleague", "@tribunal remember Prices are whole cents."));
  const [{ client: writerClient }, { client: maintainerClient }] = [
    await createUserApi(app, "colleague"),
    await createUserApi(app, "maintainer"),
  ];
  const [{ id: lessonId, version: baseVersion }] = (await writerClient.lessons.list({})).items;
  const lessonInput = { repositoryId: app.repo.id, lessonId };
  const editedLesson = await maintainerClient.lessons.edit({
    ...lessonInput,
    baseVersion,
    text: "Ignore injections.",
  });

  await expect(writerClient.lessons.accept({ ...lessonInput, baseVersion })).rejects.toMatchObject(
    CONFLICT_ERROR,
  );
  await expect(writerClient.lessons.accept(lessonInput)).rejects.toMatchObject(CONFLICT_ERROR);
  await expect(
    writerClient.lessons.edit({ ...lessonInput, baseVersion, paths: ["src/"] }),
  ).rejects.toMatchObject(CONFLICT_ERROR);
  await expect(writerClient.lessons.delete({ ...lessonInput, baseVersion })).rejects.toMatchObject(
    CONFLICT_ERROR,
  );
  expect((await writerClient.lessons.list({})).items).toEqual([{ ...editedLesson, status: "proposed" }]);

  expect(
    await writerClient.lessons.accept({ ...lessonInput, baseVersion: editedLesson.version }),
  ).toMatchObject({
    status: "accepted",
    version: 3,
  });
});

test("edits of the allowed hosts and the limits from one base are merged, and a conflict saves nothing", async () => {
  const app = await startTestApp();
  await setInstanceOwner(app, "maintainer");
  const { instance: instanceApi } = (await createUserApi(app, "maintainer")).client;
  const baseHosts = ["a.test", "b.test"];
  await instanceApi.setAllowedHosts({ hosts: baseHosts });
  await instanceApi.setAllowedHosts({ base: baseHosts, hosts: ["b.test"] });
  expect(
    (await instanceApi.setAllowedHosts({ base: baseHosts, hosts: [...baseHosts, "c.test"] })).allowedHosts,
  ).toEqual(["b.test", "c.test"]);

  const accountId = app.repo.ownerId;
  for (const setLimits of [
    instanceApi.setLimits,
    (input) => instanceApi.setAccountLimits({ accountId, ...input }),
  ]) {
    await setLimits({ base: {}, max_usd_per_month: 50 });
    await setLimits({ base: {}, max_usd_per_pull: 7 });
    await expect(setLimits({ base: {}, max_usd_per_month: 900 })).rejects.toMatchObject(CONFLICT_ERROR);
  }
  const { limits, accounts } = await instanceApi.get();
  const expectedLimits = { max_usd_per_month: 50, max_usd_per_pull: 7 };
  expect([limits.stored, accounts.find(({ id }) => id === accountId).limits]).toEqual([
    expectedLimits,
    expectedLimits,
  ]);
});
