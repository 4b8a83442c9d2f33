import { expect, test } from "vitest";
import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { createUsageProfile } from "#/test/support/usage-profile.ts";
import { getLastUserMessage, runTestPanel } from "./harness.ts";

const LARGE_FILE = { path: "src/table.ts", text: `// ${"x".repeat(60)}\n`.repeat(300) };

async function runReview(profileName, options = {}) {
  const usageProfile = createUsageProfile(profileName, LARGE_FILE);
  const { model, failures } = await runTestPanel({
    baseFiles: { [LARGE_FILE.path]: LARGE_FILE.text },
    headFiles: SIGN_IN_FILES,
    usage: usageProfile,
    maxUsd: 20,
    ...options,
  });
  expect(failures).toEqual([]);
  return model;
}

const listThinkingTokens = (calls) => calls.map(({ reply }) => reply.thinkingTokens);

test("with the typical profile a role takes 3 tool turns and uses 1,000 thinking tokens per call", async () => {
  const model = await runReview("typical");
  expect(listThinkingTokens(model.listRoleCalls("spec"))).toEqual([1000, 1000, 1000, 1000]);
});

test("the heavy profile stays within its ranges, and is deterministic", async () => {
  const [firstModel, secondModel] = [await runReview("heavy"), await runReview("heavy")];
  for (const role of new Set(firstModel.calls.map(({ request }) => parseModelRequest(request).role))) {
    const calls = firstModel.listRoleCalls(role);
    expect(calls.length - 1).toBeOneOf([4, 5, 6]);
    expect(getLastUserMessage(calls[1]).join("").length / 4).toBeCloseTo(3000, -2);
    expect(listThinkingTokens(secondModel.listRoleCalls(role))).toEqual(listThinkingTokens(calls));
  }
  expect(Math.min(...listThinkingTokens(firstModel.calls))).toBeGreaterThanOrEqual(3000);
  expect(Math.max(...listThinkingTokens(firstModel.calls))).toBeLessThanOrEqual(8000);
});

test("a role returns its final response after the tool turn limit notice", async () => {
  const model = await runReview("heavy", { policy: { effort: "quick" } });
  for (const { request, reply } of model.calls) {
    if (JSON.stringify(request.messages.at(-1)).includes("used all your tool turns"))
      expect(reply).toHaveProperty("json");
  }
  expect(getLastUserMessage(model.listRoleCalls("spec").at(-1)).join("")).toContain(
    "used all your tool turns",
  );
});
