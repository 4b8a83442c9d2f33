import { expect, test } from "vitest";
import { computeUsageCost, findBuiltInPrice } from "#/lib/adapters/model/prices.ts";
import { BudgetError } from "#/lib/engine/budget/budget-error.ts";
import { createMemoryLedger } from "#/lib/engine/budget/memory-ledger.ts";
import { createMeteredModel } from "#/lib/engine/budget/metered-model.ts";
import { buildModelRequest } from "#/test/adapters/model/fixtures.ts";
import { createTestPanel } from "#/test/engine/panel/harness.ts";
import { SIGN_IN_DEFECTS, SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { createUsageProfile } from "#/test/support/usage-profile.ts";

const MODEL_ID = "claude-sonnet-5-6";

/**
 * Calls a model, under a budget of `maxUsd`, that outputs `outputTokenCount` tokens, or `max_tokens` if that is lower.
 */
async function callModel(maxUsd, { outputTokens: outputTokenCount = 100, laterStageReserve = 0 } = {}) {
  const ledger = createMemoryLedger(maxUsd);
  const sentMaxTokens = [];
  const callFakeModel = async ({ request: { max_tokens } }) => {
    sentMaxTokens.push(max_tokens);
    const usage = { input: 10, cacheRead: 0, cacheWrite: 0, output: Math.min(outputTokenCount, max_tokens) };
    return { content: [], stopReason: outputTokenCount > max_tokens ? "max_tokens" : "end_turn", usage };
  };
  const request = buildModelRequest({ model: MODEL_ID, max_tokens: 24_000 });
  const call = { request, laterStageReserve, signal: new AbortController().signal };
  const responseOrError = await createMeteredModel(callFakeModel, ledger, {})(call).catch((error) => error);
  return { responseOrError, sentMaxTokens, spentMicroDollars: ledger.budget.spentMicroDollars };
}

test.each([
  [1, 0, 24_000],
  [0.105, 0, 10_000],
  [1, 895_000, 10_000],
])(
  "a limit of $%d with %i micro-dollars reserved for later stages allows about %i output tokens",
  async (maxUsd, laterStageReserve, expectedMaxTokens) => {
    const { responseOrError, sentMaxTokens } = await callModel(maxUsd, { laterStageReserve });
    expect(responseOrError.stopReason).toBe("end_turn");
    expect(sentMaxTokens).toEqual([expect.closeTo(expectedMaxTokens, -3)]);
  },
);

test("no call is made if the budget covers fewer than 4,000 output tokens", async () => {
  expect(await callModel(0.04)).toEqual({
    responseOrError: expect.any(BudgetError),
    sentMaxTokens: [],
    spentMicroDollars: 0,
  });
});

test("a response truncated by a lowered max_tokens is a budget error, and stays within the limit", async () => {
  const { responseOrError, spentMicroDollars } = await callModel(0.1, { outputTokens: 20_000 });
  expect(responseOrError).toBeInstanceOf(BudgetError);
  expect(spentMicroDollars).toBeGreaterThan(90_000);
  expect(spentMicroDollars).toBeLessThanOrEqual(100_000);
});

test("reported token counts, including thinking tokens, bound the input reservation of every call after the first", async () => {
  const file = { path: "src/table.ts", text: `// ${"x".repeat(60)}\n`.repeat(1_000) };
  const { ledger, runReview } = await createTestPanel({
    headFiles: { ...SIGN_IN_FILES, [file.path]: file.text },
    defects: SIGN_IN_DEFECTS,
    usage: createUsageProfile("heavy", file),
    maxUsd: 50,
  });
  const { reserve: reserveAmount } = ledger;
  const reservationRatios = [];
  ledger.reserve = async (call, amountMicroDollars) => {
    const reservation = await reserveAmount(call, amountMicroDollars);
    const recordFinalCharge = (charge) => {
      const { input, cacheRead, cacheWrite } = charge.usage;
      const cacheMissUsage = {
        input: 0,
        cacheRead: 0,
        cacheWrite: input + cacheRead + cacheWrite,
        output: 0,
      };
      const inputReservationMicroDollars =
        amountMicroDollars - call.request.max_tokens * findBuiltInPrice(MODEL_ID).output;
      reservationRatios.push(
        inputReservationMicroDollars / computeUsageCost(findBuiltInPrice(MODEL_ID), cacheMissUsage),
      );
      return reservation.recordFinalCharge(charge);
    };
    return { ...reservation, recordFinalCharge };
  };
  expect((await runReview()).failures).toEqual([]);

  expect(Math.min(...reservationRatios)).toBeGreaterThan(1);
  expect(reservationRatios.filter((ratio) => ratio > 2)).toHaveLength(1);
});
