import { expect, test } from "vitest";
import { findPrice } from "#/lib/engine/budget/model-choice.ts";
import { addRegionalPrices } from "#/lib/engine/budget/regional-prices.ts";

const MODEL_ID = "claude-sonnet-5-6";
const BEDROCK_CONFIG = { provider: "bedrock", region: "us-east-1" };

test.each([
  [BEDROCK_CONFIG, {}, [2.2, 11, 0.22]],
  [{ provider: "vertex", region: "europe-west1" }, {}, [2.2, 11, 0.22]],
  [{ provider: "vertex", region: "global" }, {}, [2, 10, 0.2]],
  [{ provider: "anthropic" }, {}, [2, 10, 0.2]],
  [BEDROCK_CONFIG, { [MODEL_ID]: { input: 1, output: 3, cache_read: 0 } }, [1, 3, 0]],
])(
  "%j with model_prices %j has the prices %j",
  (config, modelPrices, [inputPrice, outputPrice, cacheReadPrice]) => {
    const policy = addRegionalPrices({ model_prices: modelPrices }, config);
    expect(findPrice(MODEL_ID, policy.model_prices)).toEqual({
      input: inputPrice,
      output: outputPrice,
      cacheRead: cacheReadPrice,
    });
  },
);
