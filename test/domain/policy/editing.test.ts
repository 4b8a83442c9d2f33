import { expect, test } from "vitest";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  INJECTION_DEFECT,
  LEAK_DEFECT,
  ROUNDING_DEFECT,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { CLEAN_FILES, listReviewAndCheckStates } from "#/test/scenarios/review/changes.ts";
import { createUserApi } from "#/test/support/api.ts";

async function startAdminFixture(options = {}) {
  const app = await startCartFixture(options);
  const { client } = await createUserApi(app, "maintainer");
  return {
    ...app,
    client,
    policyApi: client.policy.repository,
    repositoryParams: { repositoryId: app.repo.id },
  };
}

test("an edit is validated, versioned and attributed to its layer, and never overwrites another edit", async () => {
  const { policyApi, client, repositoryParams, repo } = await startAdminFixture({
    files: { ".tribunal.yml": "block_at_p1: 2\n" },
  });
  const accountId = repo.ownerId;
  await client.policy.account.save({
    accountId,
    baseVersion: null,
    values: { inline_p2: true, yield_after: 4 },
  });
  const policyValues = { block_at_p1: 3, yield_after: 1, trusted_authors: ["@Outsider"] };
  const firstVersionId = (
    await policyApi.save({ ...repositoryParams, baseVersion: null, values: policyValues })
  ).version.id;

  // If the fetch of the policy file times out, `get` returns the stored file, and the fetch continues.
  await expect
    .poll(() => policyApi.get(repositoryParams))
    .toMatchObject({
      values: { ...policyValues, trusted_authors: ["outsider"] },
      inherited: { policy: { yield_after: 4, block_at_p1: 5 } },
      effective: {
        policy: { block_at_p1: 2 },
        sources: {
          block_at_p1: "file",
          yield_after: "repository",
          inline_p2: "account",
          mode: "instance",
          merge: "default",
        },
      },
    });

  const invalidCases = [
    [
      { severity_rules: [{ cap: "P2" }, { path: ["a, b"], cap: "P2" }] },
      /values\.severity_rules\.1\.path\.0: is a list written as a string/,
    ],
    [{ model: "claude-sonet-5-6" }, /values\.model: is not a known model\. Did you mean claude-sonnet-5-6/],
    [{ block_at_p1: 0 }, /values\.block_at_p1: must be at least 1/],
    [{ merge_lable: "ship" }, /values\.merge_lable: .*"merge_label"/],
    [{ max_usd_per_month: 9999 }, /values\.max_usd_per_month: .*owner/],
    [{ model_prices: { free: { input: 0, output: 0, cache_read: 0 } } }, /values\.model_prices: .*owner/],
  ];
  for (const [policyValues, messagePattern] of invalidCases)
    await expect(
      policyApi.save({ ...repositoryParams, baseVersion: firstVersionId, values: policyValues }),
    ).rejects.toThrow(messagePattern);

  const concurrentResults = await Promise.allSettled(
    [7, 8].map((yieldAfterCount) =>
      policyApi.save({
        ...repositoryParams,
        baseVersion: firstVersionId,
        values: { yield_after: yieldAfterCount },
      }),
    ),
  );
  expect(concurrentResults.map(({ reason }) => reason?.status ?? 200).toSorted()).toEqual([200, 409]);
  const secondVersionId = (await policyApi.get(repositoryParams)).version.id;
  const restoreResult = await policyApi.restore({
    ...repositoryParams,
    baseVersion: secondVersionId,
    versionId: firstVersionId,
  });
  await policyApi.save({
    ...repositoryParams,
    baseVersion: restoreResult.version.id,
    values: restoreResult.values,
  });

  const { items: policyVersions } = await policyApi.versions(repositoryParams);
  expect(policyVersions.map(({ number, restores: restoredVersion }) => [number, restoredVersion])).toEqual([
    [3, { id: firstVersionId, number: 1 }],
    [2, null],
    [1, null],
  ]);
  expect(policyVersions[0]).toMatchObject({ author: "maintainer", values: policyVersions[2].values });
  expect(policyVersions[1].changes).toContainEqual({ key: "block_at_p1", before: 3 });
  const [accountVersion] = (await client.policy.account.versions({ accountId })).items;
  await expect(
    policyApi.restore({
      ...repositoryParams,
      baseVersion: policyVersions[0].id,
      versionId: accountVersion.id,
    }),
  ).rejects.toMatchObject({ status: 404 });
});

test("saving re-evaluates reviewed pull requests, and starts no review", async () => {
  const { policyApi, repositoryParams, openPull, runAndWaitUntilIdle, model } = await startAdminFixture({
    policy: { trigger: "on-request" },
  });
  const [reviewedPull, waitingPull] = [
    await openPull(buildCartFiles({ 5: BUGGY_LINES.price })),
    await openPull(CLEAN_FILES),
  ];
  await runAndWaitUntilIdle(reviewedPull.addComment("colleague", "/tribunal review"));
  const callCount = model.calls.length;

  const { version } = await runAndWaitUntilIdle(
    policyApi.save({ ...repositoryParams, baseVersion: null, values: { block_at_p1: 1, trigger: "auto" } }),
  );
  expect([reviewedPull, waitingPull].map(listReviewAndCheckStates)).toEqual([
    ["COMMENTED", "CHANGES_REQUESTED", "failure"],
    ["action_required"],
  ]);
  await runAndWaitUntilIdle(
    policyApi.save({ ...repositoryParams, baseVersion: version.id, values: { mode: "observe" } }),
  );
  expect(listReviewAndCheckStates(reviewedPull)).toEqual(["COMMENTED", "DISMISSED", "cancelled"]);
  expect(model.calls).toHaveLength(callCount);
});

test("a replay reproduces the stored decisions, and computes the decisions under a draft policy", async () => {
  const app = await startAdminFixture({
    defects: [INJECTION_DEFECT, { ...ROUNDING_DEFECT, judge: { severity: "P2" } }, LEAK_DEFECT],
  });
  const { policyApi, client, repositoryParams, openPull, runAndWaitUntilIdle, model, repo } = app;
  const savedValues = {
    severity_rules: [
      { category: ["memory_leak"], ignore: true },
      { category: ["logic_error"], raise: "P1" },
    ],
  };
  await policyApi.save({ ...repositoryParams, baseVersion: null, values: savedValues });
  const submitAction = async (pull, action) =>
    runAndWaitUntilIdle(
      client.acts.take({
        pullId: (await app.getPullRow(pull)).id,
        head: pull.head,
        action: { ...action, reason: "I know better" },
      }),
    );

  const fixedPull = await openPull(buildCartFiles({ 3: BUGGY_LINES.query, 20: BUGGY_LINES.price }));
  await runAndWaitUntilIdle(fixedPull.push(buildCartFiles({ 3: FIXED_LINES.query, 20: BUGGY_LINES.price })));
  const ignoredPull = await openPull(buildCartFiles({ 9: BUGGY_LINES.timer }));
  const regradedPull = await openPull(buildCartFiles({ 3: BUGGY_LINES.query }));
  await submitAction(regradedPull, { kind: "regrade", finding: 1, severity: "P1" });
  const overriddenPull = await openPull(buildCartFiles({ 4: BUGGY_LINES.query }));
  await submitAction(overriddenPull, { kind: "override", decision: "COMMENT" });

  const callCount = model.calls.length;
  const listReplayChanges = async (policyValues) =>
    (await policyApi.replay({ ...repositoryParams, values: policyValues })).changes
      .map(
        ({ number, iteration: iterationNumber, before: oldDecision, after: newDecision }) =>
          `#${number}.${iterationNumber} ${oldDecision} ${newDecision}`,
      )
      .toReversed();
  expect(await policyApi.replay({ ...repositoryParams, values: savedValues })).toMatchObject({
    reviews: 5,
    changed: 0,
    regraded: 0,
  });
  expect(await listReplayChanges({})).toEqual([
    `#${fixedPull.number}.2 COMMENT APPROVE`,
    `#${ignoredPull.number}.1 APPROVE COMMENT`,
  ]);
  expect(await listReplayChanges({ severity_rules: [{ ignore: true }] })).toEqual([
    `#${fixedPull.number}.1 REQUEST_CHANGES APPROVE`,
    `#${fixedPull.number}.2 COMMENT APPROVE`,
  ]);
  expect(await listReplayChanges({ ...savedValues, block_at_p1: 1 })).toEqual([
    `#${fixedPull.number}.2 COMMENT REQUEST_CHANGES`,
    `#${regradedPull.number}.1 COMMENT REQUEST_CHANGES`,
  ]);
  expect((await policyApi.replay({ ...repositoryParams, values: {} })).changes[0].findings).toEqual([
    { number: 1, title: LEAK_DEFECT.title, before: null, after: "P1" },
  ]);

  const replayAccountPolicy = (policyValues) =>
    client.policy.account.replay({ accountId: repo.ownerId, values: policyValues });
  // The account's rule ignores the injection, and the repository's own rule still raises the logic error.
  expect((await replayAccountPolicy({ severity_rules: [{ ignore: true }] })).shifts).toEqual([
    { before: "REQUEST_CHANGES", after: "COMMENT", count: 1 },
  ]);
  expect(await replayAccountPolicy({ block_at_p1: 1 })).toMatchObject({
    shifts: [{ after: "REQUEST_CHANGES", count: 2 }],
  });
  expect(model.calls).toHaveLength(callCount);
});
