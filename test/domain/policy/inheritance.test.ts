import { expect, test } from "vitest";
import { BUGGY_LINES, buildCartFiles, startCartFixture } from "#/test/scenarios/iterations/cart-fixture.ts";
import { CLEAN_FILES, listReviewAndCheckStates } from "#/test/scenarios/review/changes.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { createUserApi } from "#/test/support/api.ts";

async function startAdminFixture(options) {
  const scenario = await startCartFixture(options);
  const { client } = await createUserApi(scenario, "maintainer");
  return { scenario, client, accountId: scenario.repo.ownerId, repositoryId: scenario.repo.id };
}

test("the repository's file can neither lower the account's severity rule nor set a locked key", async () => {
  const policyYaml = 'ignore_paths: ["**"]\nseverity_rules:\n  - ignore: true\n';
  const { scenario, client, accountId } = await startAdminFixture({ files: { ".tribunal.yml": policyYaml } });
  const policyValues = { severity_rules: [{ path: ["src/**"], raise: "P0" }], locked_keys: ["ignore_paths"] };
  await client.policy.account.save({ accountId, baseVersion: null, values: policyValues });

  const pull = await scenario.openPull({
    ...buildCartFiles({ 5: BUGGY_LINES.price }),
    ".tribunal.yml": `${policyYaml}inline_p2: true\n`,
  });

  expect(listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  expect(getBotOutput(pull).summary).toMatch(/ignore.+paths is in the policy's locked/);
});

test("a save cannot set a locked key, and can keep or remove a value that was stored before the lock", async () => {
  const { client, accountId, repositoryId } = await startAdminFixture();
  const saveValues = async (policyValues) => {
    const { version } = await client.policy.repository.get({ repositoryId });
    return client.policy.repository.save({
      repositoryId,
      baseVersion: version?.id ?? null,
      values: policyValues,
    });
  };
  await saveValues({ block_at_p1: 9 });
  await client.policy.account.save({
    accountId,
    baseVersion: null,
    values: { locked_keys: ["block_at_p1", "merge"] },
  });

  await expect(saveValues({ block_at_p1: 8 })).rejects.toThrow(/values\.block_at_p1: is locked .* account/);
  await expect(saveValues({ locked_keys: ["mode"] })).rejects.toThrow(/values\.locked_keys: can be set only/);
  await expect(client.repositories.connect({ repositoryId, merge: true })).rejects.toThrow(
    /merge: is locked/,
  );
  expect((await saveValues({ block_at_p1: 9, inline_p2: true })).effective).toMatchObject({
    policy: { block_at_p1: 5, inline_p2: true, merge: false },
    lockViolations: [{ key: "block_at_p1", layer: "repository", lockedBy: "account" }],
  });
  expect((await saveValues({})).effective.lockViolations).toEqual([]);
});

test("a repository that is connected without overrides inherits later changes to the account policy", async () => {
  const { scenario, client, accountId, repositoryId } = await startAdminFixture();
  const policyValues = { mode: "decide", respond: true, merge: true, expect_ci: false, ci_wait_seconds: 0 };
  const { version } = await client.policy.account.save({
    accountId,
    baseVersion: null,
    values: policyValues,
  });
  await client.repositories.connect({ repositoryId, mode: "decide", respond: true, merge: true });
  expect((await client.policy.account.overrides({ accountId })).items).toEqual([]);

  await client.policy.account.save({
    accountId,
    baseVersion: version.id,
    values: { ...policyValues, mode: "observe", merge: false },
  });
  const pull = await scenario.openPull(CLEAN_FILES);
  await scenario.runAndWaitUntilIdle(pull.addLabel("maintainer", "auto-merge-allowed"));

  expect(await client.repositories.get({ repositoryId })).toMatchObject({
    status: "connected",
    mode: "observe",
    merge: false,
  });
  expect(getBotOutput(pull).states).toEqual([]);
  expect(pull.state).toBe("open");
});

test("connect rejects a stale baseVersion, and the account lists only the changed value as an override", async () => {
  const { scenario, client, accountId, repositoryId } = await startAdminFixture();
  await client.repositories.connect({ repositoryId, baseVersion: null, mode: "observe", merge: false });

  await expect(
    client.repositories.connect({ repositoryId, baseVersion: null, mode: "decide", merge: true }),
  ).rejects.toMatchObject({ status: 409 });

  const { version } = await client.policy.repository.get({ repositoryId });
  expect((await client.policy.account.overrides({ accountId })).items).toEqual([
    {
      repository: { id: repositoryId, owner: "acme", name: scenario.repo.name },
      canEdit: true,
      versionId: version.id,
      values: { mode: "observe" },
      file: {},
    },
  ]);
});
