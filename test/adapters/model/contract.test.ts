import { afterEach, describe, expect, test, vi } from "vitest";
import { findKeyFailure } from "#/lib/adapters/model/check-key.ts";
import { createModel } from "#/lib/adapters/model/create-model.ts";
import { computeUsageCost } from "#/lib/adapters/model/prices.ts";
import { createCachingModel } from "#/lib/cli/response-cache.ts";
import { computeConclusion } from "#/lib/domain/findings/decision.ts";
import { createMemoryLedger } from "#/lib/engine/budget/memory-ledger.ts";
import { findPrice } from "#/lib/engine/budget/model-choice.ts";
import { runPanel } from "#/lib/engine/panel/run-panel.ts";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";
import { selectReviewers } from "#/test/engine/panel/harness.ts";
import { SIGN_IN_FILES, SQL_INJECTION_DEFECT } from "#/test/scenarios/sign-in-change.ts";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { createScriptedPanel } from "#/test/support/scripted-panel.ts";
import { NO_BACKOFF, startProvider } from "./fixtures.ts";

const CLAUDE_MODELS = { model: "claude-sonnet-5-6", otherModel: "claude-haiku-4-5" };
const PROVIDER_CASES = [
  { provider: "anthropic", ...CLAUDE_MODELS, variable: "ANTHROPIC_API_KEY" },
  { provider: "bedrock", ...CLAUDE_MODELS, variable: "AWS_SECRET_ACCESS_KEY" },
  { provider: "bedrock-mantle", ...CLAUDE_MODELS, variable: "AWS_SECRET_ACCESS_KEY" },
  { provider: "vertex", ...CLAUDE_MODELS, variable: "GOOGLE_APPLICATION_CREDENTIALS" },
  { provider: "foundry", ...CLAUDE_MODELS, variable: "ANTHROPIC_FOUNDRY_API_KEY" },
  { provider: "openai", model: "gpt-6-sol", otherModel: "local-coder", variable: "OPENAI_API_KEY" },
];
const MODEL_PRICES = {
  "gpt-6-sol": { input: 3, output: 12, cache_read: 0.3, cache_write: 4 },
  "local-coder": { input: 0, output: 0, cache_read: 0 },
};
/** The tests of the judge need only the reviewer that reports the defect. */
const SINGLE_REVIEWER_POLICY = selectReviewers(SQL_INJECTION_DEFECT.reviewer);
const TOOL_CALLS_REPLY = {
  toolCalls: [
    { name: "list_files", input: { containing: "guard" } },
    { name: "list_files", input: { containing: "auth" } },
  ],
};

afterEach(() => {
  vi.restoreAllMocks();
});

/** Returns `replies` to the first calls of `role`. */
const createRoleInterceptor =
  (role, ...replies) =>
  (request) =>
    request.role === role ? replies.shift() : undefined;

describe.each(PROVIDER_CASES)(
  "$provider",
  ({ provider, model, otherModel, variable: credentialVariable }) => {
    /** Each `runReview` uses a new client and the responses that earlier runs cached, like a restarted process. */
    async function startReviewFixture({
      interceptRequest = () => undefined,
      policy: policyValues = {},
      apiKey,
    } = {}) {
      const loadedChange = await loadBrief({ headFiles: SIGN_IN_FILES });
      const panel = createScriptedPanel({ defects: [SQL_INJECTION_DEFECT], interceptRequest });
      const { service, config } = await startProvider(provider, panel.script, { apiKey });
      const policy = { ...loadedChange.policy, model, model_prices: MODEL_PRICES, ...policyValues };
      const cacheDirectory = createTemporaryDirectory();
      const ledger = createMemoryLedger(20);
      const onSchemaRejected = vi.fn();
      const events = [];

      async function runReview() {
        const providerModel = createModel(config, { backoff: NO_BACKOFF, onSchemaRejected });
        const { findings, failures } = await runPanel({
          ...loadedChange,
          policy,
          model: createCachingModel({
            directory: cacheDirectory,
            model: providerModel,
            ledger,
            prices: MODEL_PRICES,
          }).model,
          signal: new AbortController().signal,
          onEvent: (event) => void events.push(event),
        });
        const retainedFindings = findings.filter(({ disposition }) => disposition === "kept");
        const conclusion = computeConclusion(retainedFindings, {
          isComplete: failures.length === 0,
          blockAtP1: 5,
        });
        return { ...conclusion, failures, titles: retainedFindings.map(({ title }) => title) };
      }
      const listCalls = (role) =>
        service.calls.filter(({ request }) => parseModelRequest(request).role === role);
      const computeBilledCost = () =>
        service.calls.reduce(
          (totalCost, { request, usage }) =>
            totalCost + computeUsageCost(findPrice(request.model, MODEL_PRICES), usage),
          0,
        );
      return {
        panel,
        service,
        config,
        ledger,
        events,
        onSchemaRejected,
        runReview,
        listCalls,
        computeBilledCost,
      };
    }
    const COMPLETE_REVIEW = { verdict: "NEEDS_CHANGES", failures: [], titles: [SQL_INJECTION_DEFECT.title] };

    test("a review with tool turns shares one cache, is charged what was billed, and uses the global fetch", async () => {
      const fetchSpy = vi.spyOn(globalThis, "fetch");
      const { service, ledger, onSchemaRejected, runReview, listCalls, computeBilledCost } =
        await startReviewFixture({
          interceptRequest: createRoleInterceptor("spec", TOOL_CALLS_REPLY, TOOL_CALLS_REPLY),
        });

      expect(await runReview()).toMatchObject(COMPLETE_REVIEW);
      expect(listCalls("spec").at(-1).request.messages.at(-1).content).toMatchObject([
        { type: "tool_result", content: "src/auth.guard.ts" },
        { type: "tool_result", content: expect.stringContaining("auth") },
      ]);
      expect(service.calls.filter(({ usage }) => usage.cacheRead === 0)).toHaveLength(1);
      expect(ledger.budget).toMatchObject({
        spentMicroDollars: computeBilledCost(),
        reservedMicroDollars: 0,
      });
      expect(onSchemaRejected).toHaveBeenCalledTimes(provider === "bedrock" ? 1 : 0);
      expect(fetchSpy).toHaveBeenCalledTimes(service.calls.length + service.rejectedSchemaRequests.length);
    });

    test("an interrupted stream is charged and retried, and is never a complete review", async () => {
      const interruptedReply = { cutStream: true, after: '{"answer":' };
      const { panel, ledger, runReview, listCalls, computeBilledCost } = await startReviewFixture({
        interceptRequest: ({ role }) => (role === "judge" ? interruptedReply : undefined),
        policy: SINGLE_REVIEWER_POLICY,
      });

      expect(await runReview()).toMatchObject({
        verdict: "INCOMPLETE",
        failures: [{ role: "judge", passing: true }],
      });
      expect(listCalls("judge")).toHaveLength(4);
      expect(ledger.budget.spentMicroDollars).toBeGreaterThan(computeBilledCost());

      panel.interceptRequest = createRoleInterceptor("judge", interruptedReply, {
        streamError: "overloaded_error",
      });
      expect(await runReview()).toMatchObject(COMPLETE_REVIEW);
    });

    const refusalCategory = provider === "openai" ? "content_filter" : "cyber";

    test("a refusal is not retried, and the incomplete review shows its category", async () => {
      const { runReview, listCalls } = await startReviewFixture({
        interceptRequest: createRoleInterceptor("judge", { refusal: true }),
        policy: SINGLE_REVIEWER_POLICY,
      });

      expect(await runReview()).toMatchObject({
        verdict: "INCOMPLETE",
        decision: "COMMENT",
        failures: [{ role: "judge", reason: expect.stringContaining(refusalCategory) }],
      });
      expect(listCalls("judge")).toHaveLength(1);
    });

    test("a role that gets a model refusal restarts on fallback_model", async () => {
      const { events, ledger, runReview, listCalls, computeBilledCost } = await startReviewFixture({
        interceptRequest: createRoleInterceptor(
          "judge",
          TOOL_CALLS_REPLY,
          { refusal: true },
          TOOL_CALLS_REPLY,
        ),
        policy: { ...SINGLE_REVIEWER_POLICY, fallback_model: otherModel },
      });

      expect(await runReview()).toMatchObject(COMPLETE_REVIEW);
      expect(
        listCalls("judge").map(({ request }) => [
          request.model.includes(otherModel),
          request.messages.length,
        ]),
      ).toEqual([
        [false, 1],
        [false, 3],
        [true, 1],
        [true, 3],
      ]);
      expect(events.at(-1).lines[0]).toBe(
        `${model} refused (${refusalCategory}), so ${otherModel} answered.`,
      );
      expect(ledger.budget.spentMicroDollars).toBe(computeBilledCost());
    });

    test("a review completes after 12 rate limit errors, which are not charged", async () => {
      const rateLimitReply = { error: { status: 429, type: "rate_limit_error", retryAfter: 0 } };
      const { ledger, runReview, listCalls, computeBilledCost } = await startReviewFixture({
        interceptRequest: createRoleInterceptor("judge", ...Array(12).fill(rateLimitReply)),
        policy: SINGLE_REVIEWER_POLICY,
      });

      expect(await runReview()).toMatchObject(COMPLETE_REVIEW);
      expect(listCalls("judge")).toHaveLength(13);
      expect(ledger.budget.spentMicroDollars).toBe(computeBilledCost());
    });

    test("an invalid credential incurs no charge, and the error contains its variable name but not its value", async () => {
      const { service, config, ledger, runReview } = await startReviewFixture({
        apiKey: "mistyped-credential",
      });

      const { verdict, decision, failures } = await runReview();
      const keyFailure = await findKeyFailure(config, model);

      expect([verdict, decision, ledger.budget.spentMicroDollars, service.calls]).toEqual([
        "INCOMPLETE",
        "COMMENT",
        0,
        [],
      ]);
      expect(failures.filter(({ passing }) => passing)).toEqual([]);
      for (const message of [failures[0].reason, keyFailure.message]) {
        expect(message).toMatch(new RegExp(`^.*was refused.*${credentialVariable}.*$`));
        expect(message).not.toContain("mistyped");
      }
      // The fake records each rejected credential.
      service.violations.length = 0;
    });

    test("a resumed review repeats no completed call, and continues a stored conversation", async () => {
      const quotaErrorReply = { error: { status: 429, type: "rate_limit_error", retryAfter: 1800 } };
      const { service, config, ledger, runReview, computeBilledCost } = await startReviewFixture({
        interceptRequest: createRoleInterceptor("judge", TOOL_CALLS_REPLY, quotaErrorReply),
        policy: SINGLE_REVIEWER_POLICY,
      });
      expect((await runReview()).failures).toMatchObject([{ role: "judge", retryAt: expect.any(String) }]);
      const callCount = service.calls.length;

      expect(await runReview()).toMatchObject(COMPLETE_REVIEW);
      expect(service.calls.slice(callCount).map(({ request }) => parseModelRequest(request))).toMatchObject([
        { role: "judge", turn: 2 },
      ]);
      expect(ledger.budget.spentMicroDollars).toBe(computeBilledCost());
      expect(await findKeyFailure(config, model)).toBeNull();
    });
  },
);
