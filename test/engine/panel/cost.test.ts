import { describe, expect, test } from "vitest";
import { computeUsageCost, findBuiltInPrice } from "#/lib/adapters/model/prices.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import type { RecordedCall, ScriptedReply } from "#/test/fakes/model/index.ts";
import { SIGN_IN_DEFECTS } from "#/test/scenarios/sign-in-change.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import type { SeededDefect } from "#/test/support/scripted-panel.ts";
import { runTestPanel } from "./harness.ts";

const sumUsage = (calls: RecordedCall[], selectValue: (usage: RecordedCall["usage"]) => number) =>
  calls.reduce((sum, { usage }) => sum + selectValue(usage), 0);
const computeBilledCost = (calls: RecordedCall[]) =>
  sumUsage(calls, (usage) => computeUsageCost(findBuiltInPrice(DEFAULT_POLICY.model), usage));

test("one call writes the shared prefix to the cache, and every other role reads all of it", async () => {
  const [firstCall, ...laterCalls] = (await runTestPanel({ defects: SIGN_IN_DEFECTS })).model.calls;
  const prefixTokenCount = laterCalls[0].usage.cacheRead;

  expect(firstCall.usage.cacheRead).toBe(0);
  expect(prefixTokenCount).toBeGreaterThan(firstCall.usage.cacheWrite - 100);
  expect(laterCalls.map(({ usage }) => usage.cacheRead)).toEqual(Array(6).fill(prefixTokenCount));
});

describe("spending", () => {
  test("the ledger equals the billed cost, including failed calls", async () => {
    const replies: ScriptedReply[] = [
      { text: "{" },
      { error: { status: 500, type: "api_error", retryAfter: 0 } },
    ];
    const { ledger, model } = await runTestPanel({
      defects: SIGN_IN_DEFECTS,
      interceptRequest: ({ role }) => (role === "spec" ? replies.shift() : undefined),
    });

    expect(ledger.budget).toMatchObject({
      spentMicroDollars: computeBilledCost(model.calls),
      reservedMicroDollars: 0,
    });
    expect(ledger.spending).toEqual({
      calls: model.calls.length,
      inputTokens: sumUsage(
        model.calls,
        ({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite,
      ),
      cachedTokens: sumUsage(model.calls, ({ cacheRead }) => cacheRead),
      outputTokens: sumUsage(model.calls, ({ output }) => output),
      dollars: computeBilledCost(model.calls) / 1e6,
    });
  });

  test("an interrupted stream is charged its input and an overestimate of its output", async () => {
    const replies: ScriptedReply[] = [{ cutStream: true }];
    const { ledger, model } = await runTestPanel({
      interceptRequest: ({ role }) => (role === "spec" ? replies.shift() : undefined),
    });

    expect(ledger.spending).toMatchObject({
      calls: model.calls.length,
      inputTokens: sumUsage(
        model.calls,
        ({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite,
      ),
    });
    expect(ledger.budget.spentMicroDollars).toBeGreaterThanOrEqual(computeBilledCost(model.calls));
  });

  test.each([0.1, 0.6, 1.5])(
    "a model that always reaches its output limit never exceeds $%d",
    async (maxUsd) => {
      const { verdict, failures, ledger, model } = await runTestPanel({
        maxUsd,
        interceptRequest: () => ({ text: "on and ".repeat(20_000) }),
      });

      expect(computeBilledCost(model.calls)).toBeLessThanOrEqual(maxUsd * 1e6);
      expect(ledger.budget).toMatchObject({
        spentMicroDollars: computeBilledCost(model.calls),
        reservedMicroDollars: 0,
      });
      expect(failures.map(({ reason }) => reason)).toContainEqual(expect.stringContaining("spending limit"));
      expect(verdict).toBe("INCOMPLETE");
    },
  );

  test("with budget for one call at a time, the calls run sequentially and the review finishes", async () => {
    expect(await runTestPanel({ defects: SIGN_IN_DEFECTS, maxUsd: 0.5 })).toMatchObject({
      verdict: "NEEDS_CHANGES",
      failures: [],
    });
  });

  test("a model without a price is never called", async () => {
    const { failures, model } = await runTestPanel({ policy: { model: "unknown-model" } });

    expect(failures[0]?.reason).toContain('The price of the model "unknown-model" is not known');
    expect(model.calls).toEqual([]);
  });
});

describe("a large change", () => {
  const LINE_COUNT = 2_000;
  const buildSourceFile = (name: string) =>
    Array.from(
      { length: LINE_COUNT },
      (_, lineIndex) => `export const ${name}${lineIndex} = "a value that takes up some room";\n`,
    ).join("");
  const headFiles = {
    "a.ts": buildSourceFile("alpha"),
    "b.ts": buildSourceFile("beta"),
    "c.ts": buildSourceFile("gamma"),
  };
  const firstDefect: SeededDefect = {
    snippet: "alpha7 ",
    title: "A value is wrong",
    category: "logic_error",
  };
  const lastDefect: SeededDefect = {
    snippet: "gamma7 ",
    title: "So is its copy",
    category: "wrong_behaviour",
    judge: { duplicateOf: firstDefect.title },
  };

  test("is read in parts that contain every line once, share the cache and merge their findings", async () => {
    const { brief, model, findings } = await runTestPanel({
      headFiles,
      defects: [firstDefect, lastDefect],
    });
    const promptLines = model
      .listRoleCalls("spec")
      .flatMap(({ request }) => parseModelRequest(request).lines);

    expect(brief.parts).toHaveLength(3);
    expect(promptLines).toHaveLength(3 * LINE_COUNT);
    expect(new Set(promptLines.map(({ path, number }) => `${path}:${number}`)).size).toBe(3 * LINE_COUNT);
    expect(model.calls.filter(({ usage }) => usage.cacheRead === 0)).toHaveLength(1);
    expect(model.calls.filter(({ usage }) => usage.cacheWrite > 10_000)).toHaveLength(3);
    expect(findings).toMatchObject([
      { number: 1, mergedInto: 4 },
      { number: 4, disposition: "kept", severity: "P0" },
    ]);
  });

  test("is incomplete if one reviewer fails on one part", async () => {
    const { verdict, failures } = await runTestPanel({
      headFiles,
      interceptRequest: ({ role, diff }) =>
        role === "spec" && diff.includes("part 2 of") ? { refusal: true } : undefined,
    });

    expect(failures).toMatchObject([{ part: 2, role: "spec" }]);
    expect(verdict).toBe("INCOMPLETE");
  });
});
