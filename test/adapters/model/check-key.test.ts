import { expect, onTestFinished, test } from "vitest";
import { findKeyFailure } from "#/lib/adapters/model/check-key.ts";
import { startModel } from "#/test/fakes/model/index.ts";

const MODEL_ID = "claude-sonnet-5-6";

test("a key is validated without a paid call, and an invalid key is not echoed", async () => {
  const { url: baseUrl, apiKey, calls, close } = await startModel({ script: () => ({ text: "" }) });
  onTestFinished(close);
  const checkKey = (apiKey) => findKeyFailure({ provider: "anthropic", apiKey, baseUrl }, MODEL_ID);

  expect(await checkKey(apiKey)).toBeNull();
  expect((await checkKey("mistyped")).message).toMatch(/^(?!.*mistyped).*was refused/);
  expect((await checkKey("two words")).message).toContain("Copy it again");
  expect(calls).toEqual([]);
});

test("a provider without a models route is checked with a one-token call", async () => {
  const { url, apiKey, calls, close } = await startModel({
    provider: "foundry",
    script: () => ({ text: "Hi" }),
  });
  onTestFinished(close);
  const config = { provider: "foundry", apiKey, baseUrl: `${url}/anthropic` };

  expect(await findKeyFailure(config, MODEL_ID, { allowsPaidCall: false })).toMatchObject({
    code: "paid_call_required",
  });
  expect(calls).toEqual([]);
  expect(await findKeyFailure(config, MODEL_ID)).toBeNull();
  expect(calls).toMatchObject([{ request: { model: MODEL_ID, max_tokens: 1 } }]);
});
