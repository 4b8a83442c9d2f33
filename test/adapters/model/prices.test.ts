import { expect, test } from "vitest";
import {
  computeMaxRequestCost,
  computeUsageCost,
  findBuiltInPrice,
  KNOWN_MODELS,
  supportsEffort,
} from "#/lib/adapters/model/prices.ts";
import { buildCachedTextBlock, buildModelRequest, buildUserMessage, connectFakeModel } from "./fixtures.ts";

const ZERO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

test("each token type has its own price", () => {
  const usage = { input: 1000, output: 100, cacheRead: 10_000, cacheWrite: 2000 };
  expect(computeUsageCost({ input: 2, output: 10, cacheRead: 0.2 }, usage)).toBe(2000 + 1000 + 2000 + 5000);
});

test("a fraction of a micro-dollar is rounded up, but floating-point noise is not", () => {
  const price = { input: 1, output: 1, cacheRead: 0.07 };
  expect(computeUsageCost(price, { ...ZERO_USAGE, cacheRead: 1 })).toBe(1);
  expect(computeUsageCost(price, { ...ZERO_USAGE, cacheRead: 100 })).toBe(7);
});

test("the maximum cost is computed from bytes, not characters", () => {
  const price = findBuiltInPrice("claude-sonnet-5-6");
  const maxCost = computeMaxRequestCost(
    price,
    buildModelRequest({ messages: [buildUserMessage("語".repeat(10_000))] }),
  );
  expect(maxCost).toBeGreaterThan(
    computeUsageCost(price, { ...ZERO_USAGE, cacheWrite: 30_000, output: 1000 }),
  );
});

test("a dated model is priced as its family, and an unknown one is not priced", () => {
  expect(findBuiltInPrice("claude-haiku-4-5-20251001")).toEqual({ input: 1, output: 5, cacheRead: 0.1 });
  expect(findBuiltInPrice("constructor")).toBeUndefined();
});

test.each(KNOWN_MODELS)(
  "%s accepts its declared effort, and costs less than its upper bound",
  async (model) => {
    const { callModel } = await connectFakeModel(() => ({ text: "x".repeat(10_000) }));
    const output_config = supportsEffort(model) ? { effort: "high" } : {};
    const request = buildModelRequest({
      model,
      output_config,
      system: [buildCachedTextBlock("x".repeat(20_000))],
    });
    const { usage } = await callModel(request);
    expect(computeUsageCost(findBuiltInPrice(model), usage)).toBeLessThan(
      computeMaxRequestCost(findBuiltInPrice(model), request),
    );
  },
);
