import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getRoleModel } from "#/lib/domain/policy/role-models.ts";
import { findModelChoiceError, findPrice } from "#/lib/engine/budget/model-choice.ts";
import { estimateReviewCost } from "#/lib/engine/panel/estimate-cost.ts";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";
import { createTestPanel, runTestPanel } from "#/test/engine/panel/harness.ts";
import { SIGN_IN_DEFECTS, SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";

const [SONNET_ID, OPUS_ID] = ["claude-sonnet-5-6", "claude-opus-5-6"];
const ZERO_PRICE = { input: 0, output: 0, cache_read: 0 };

test.each([
  ["spec", "r"],
  ["critic", "default"],
  ["recheck", "j"],
  ["assessor", "f"],
  ["constructor", "r"],
])("the role %s uses the model %s", (role, expectedModel) => {
  const policy = { model: "default", role_models: { reviewers: "r", judge: "j", fixer: "f" } };
  expect(getRoleModel(policy, role)).toBe(expectedModel);
});

test("a role with its own model writes that model's cache once", async () => {
  const { model, failures } = await runTestPanel({
    defects: SIGN_IN_DEFECTS,
    policy: { role_models: { reviewers: OPUS_ID } },
  });
  const opusCalls = model.calls.filter(({ request }) => request.model === OPUS_ID);

  expect(failures).toEqual([]);
  expect(opusCalls.length).toBeGreaterThan(1);
  expect(model.calls.filter(({ request }) => request.model === SONNET_ID)).toEqual([
    ...model.listRoleCalls("critic"),
    ...model.listRoleCalls("judge"),
  ]);
  expect(opusCalls.filter(({ usage }) => usage.cacheRead === 0)).toHaveLength(1);
});

test("a role restarts on fallback_model after a persistent overload, and a resumed review replays it", async () => {
  using temporaryDirectory = mkdtempDisposableSync(join(tmpdir(), "response-cache-"));
  const { model, runReview, events } = await createTestPanel({
    policy: { fallback_model: OPUS_ID },
    cacheDirectory: temporaryDirectory.path,
  });
  const { script } = model;
  model.script = (request, controls) =>
    request.model === SONNET_ID
      ? { error: { status: 529, type: "overloaded_error" } }
      : script(request, controls);

  expect(await runReview()).toMatchObject({ verdict: "PASS" });
  expect(events.at(-1).lines[0]).toBe(`${SONNET_ID} was overloaded, so ${OPUS_ID} answered.`);

  model.script = script;
  const callCount = model.calls.length;
  expect(await runReview()).toMatchObject({ verdict: "PASS" });
  expect(model.calls).toHaveLength(callCount);
});

test("a refusal by fallback_model makes the review incomplete", async () => {
  const panelResult = await runTestPanel({
    policy: { fallback_model: OPUS_ID },
    interceptRequest: ({ role }) => (role === "spec" ? { refusal: true } : undefined),
  });

  expect(panelResult).toMatchObject({ verdict: "INCOMPLETE", decision: "COMMENT" });
  expect(panelResult.model.listRoleCalls("spec").map(({ request }) => request.model)).toEqual([
    SONNET_ID,
    OPUS_ID,
  ]);
});

test.each([
  [{ role_models: { judge: "unknown-model" } }, /not known.*Set role_models\.judge to.*model_prices/],
  [{ fallback_model: OPUS_ID, allowed_models: [SONNET_ID] }, /not in allowed_models\. Set fallback_model to/],
])("with %j, no role is called", async (policy, reasonPattern) => {
  const { verdict, decision, failures, model } = await runTestPanel({ policy });

  expect([verdict, decision, model.calls]).toEqual(["INCOMPLETE", "COMMENT", []]);
  expect(failures[0].reason).toMatch(reasonPattern);
});

test("a configured price applies to every provider's id of the model, and can be zero", () => {
  const modelPrices = { [OPUS_ID]: { ...ZERO_PRICE, cache_write: 7 }, local: ZERO_PRICE };

  expect(findPrice(`eu.anthropic.${OPUS_ID}`, modelPrices)).toEqual({
    input: 0,
    output: 0,
    cacheRead: 0,
    cacheWrite: 7,
  });
  expect(
    findModelChoiceError([{ setting: "model", model: "local" }], {
      model_prices: modelPrices,
      allowed_models: [],
    }),
  ).toBeNull();
});

test("the estimate includes and shows the cache write of a second model", async () => {
  const { brief, policy } = await loadBrief({ headFiles: SIGN_IN_FILES });
  const estimateCost = (roleModels) => estimateReviewCost(brief, { ...policy, role_models: roleModels });
  // The two models have the same price.
  const [oneModelEstimate, twoModelEstimate] = [
    estimateCost({}),
    estimateCost({ critic: "claude-sonnet-5", judge: "claude-sonnet-5" }),
  ];

  expect(oneModelEstimate.extraCacheWrites).toBe(0);
  expect(twoModelEstimate.extraCacheWrites).toBeGreaterThan(10_000);
  expect(twoModelEstimate.typical - oneModelEstimate.typical).toBe(twoModelEstimate.extraCacheWrites);
  expect(estimateCost({ judge: "unknown-model" })).toBeNull();
});
