import { describe, expect, test, vi } from "vitest";
import type { ScriptedReply } from "#/test/fakes/model/index.ts";
import {
  SERIAL_REQUESTS_DEFECT,
  SIGN_IN_DEFECTS,
  SQL_INJECTION_DEFECT,
} from "#/test/scenarios/sign-in-change.ts";
import { EMPTY_REVIEW } from "#/test/support/scripted-panel.ts";
import { createTestPanel, getLastUserMessage, runTestPanel, selectReviewers } from "./harness.ts";

const TESTED_STAGES = ["robustness", "critic", "judge"];
const EMPTY_CRITIQUE = { ...EMPTY_REVIEW, kind: "critique" };

/** If every stage succeeded, this defect's finding would be dropped and the change approved. */
const DROPPED_DEFECTS = [{ ...SERIAL_REQUESTS_DEFECT, judge: { outcome: "drop" as const } }];
/** Runs only the robustness reviewer, which fails, and the performance reviewer, which reports the defect. */
const TWO_REVIEWER_POLICY = selectReviewers("robustness", "performance");

const FAILING_REPLIES: [name: string, reply: ScriptedReply, attemptCount: number, reason: RegExp][] = [
  [
    "is overloaded",
    { error: { status: 529, type: "overloaded_error", retryAfter: 0 } },
    9,
    /overloaded or returned a server error/,
  ],
  ["refuses", { refusal: true }, 1, /refused to answer.*cyber.*fallback_model/],
  ["is truncated", { text: '{"answer":{"kind":', stopReason: "max_tokens" }, 3, /truncated/],
  [
    "is truncated after complete JSON",
    { text: JSON.stringify({ answer: EMPTY_REVIEW }), stopReason: "max_tokens" },
    3,
    /truncated/,
  ],
  ["returns prose", { text: "Looks good to me." }, 3, /not valid JSON/],
  [
    "returns JSON for another schema",
    { json: { answer: { kind: "recheck", findings: [], answers: [] } } },
    3,
    /did not match the schema/,
  ],
];

const createOneShotInterceptor = (stage: string, reply: ScriptedReply) => {
  const replies = [reply];
  return ({ role }) => (role === stage ? replies.pop() : undefined);
};

describe.each(TESTED_STAGES)("the %s stage", (stage) => {
  test.each(FAILING_REPLIES)(
    "is incomplete after its last attempt if the model always %s",
    async (_, reply, attemptCount, reason) => {
      const panelResult = await runTestPanel({
        defects: DROPPED_DEFECTS,
        policy: TWO_REVIEWER_POLICY,
        interceptRequest: ({ role }) => (role === stage ? reply : undefined),
      });

      expect(panelResult).toMatchObject({ verdict: "INCOMPLETE", decision: "COMMENT" });
      expect(panelResult.failures).toEqual([
        {
          part: 1,
          role: stage,
          reason: expect.stringMatching(reason),
          retryAt: null,
          passing:
            "error" in reply ? reply.error.status >= 500 : "cutStream" in reply || "streamError" in reply,
        },
      ]);
      expect(panelResult.model.listRoleCalls(stage)).toHaveLength(attemptCount);
      expect(panelResult.findings[0]?.disposition).toBe(stage === "robustness" ? "dropped" : "unruled");
    },
  );

  test("succeeds when a valid attempt follows each kind of failed attempt", async () => {
    const replies: ScriptedReply[] = [
      { cutStream: true },
      { error: { status: 429, type: "rate_limit_error" } },
      { streamError: "overloaded_error" },
      { text: "{" },
    ];
    const panelResult = await runTestPanel({
      defects: DROPPED_DEFECTS,
      policy: TWO_REVIEWER_POLICY,
      interceptRequest: ({ role }) => (role === stage ? replies.shift() : undefined),
    });

    expect(panelResult).toMatchObject({ verdict: "PASS", decision: "APPROVE", failures: [] });
    expect(panelResult.model.listRoleCalls(stage)).toHaveLength(5);
  });
});

test("a stream that is always interrupted is retried at every stage, and then the review is incomplete", async () => {
  const panelResults = await Promise.all(
    TESTED_STAGES.map((stage) =>
      runTestPanel({
        defects: DROPPED_DEFECTS,
        policy: TWO_REVIEWER_POLICY,
        interceptRequest: ({ role }) => (role === stage ? { cutStream: true } : undefined),
      }),
    ),
  );

  for (const [index, { verdict, decision, failures, model }] of panelResults.entries()) {
    expect([verdict, decision]).toEqual(["INCOMPLETE", "COMMENT"]);
    expect(failures).toMatchObject([{ role: TESTED_STAGES[index], retryAt: null }]);
    expect(model.listRoleCalls(TESTED_STAGES[index])).toHaveLength(4);
  }
});

describe.each([
  ["critic", EMPTY_CRITIQUE, "Give exactly one opinion for number 1."],
  ["judge", { kind: "rulings", rulings: [] }, "Give exactly one ruling for number 1."],
])("a %s that omits a finding from its response", (stage, answer, expectedCorrection) => {
  test("is retried twice, and then the review is incomplete", async () => {
    const panelResult = await runTestPanel({
      defects: DROPPED_DEFECTS,
      policy: TWO_REVIEWER_POLICY,
      interceptRequest: ({ role }) => (role === stage ? { json: { answer } } : undefined),
    });

    expect(panelResult).toMatchObject({
      verdict: "INCOMPLETE",
      decision: "COMMENT",
      findings: [{ disposition: "unruled" }],
    });
    expect(panelResult.model.listRoleCalls(stage)).toHaveLength(3);
  });

  test("receives the missing finding number, and can correct its response", async () => {
    const { verdict, model } = await runTestPanel({
      defects: DROPPED_DEFECTS,
      policy: TWO_REVIEWER_POLICY,
      interceptRequest: createOneShotInterceptor(stage, { json: { answer } }),
    });

    expect(getLastUserMessage(model.listRoleCalls(stage)[1])).toEqual([
      expect.stringContaining(expectedCorrection),
    ]);
    expect(verdict).toBe("PASS");
  });
});

test.each([
  ["omits", []],
  ["upholds without a finding", [{ number: 1, reason: "It is real.", opinion: "upheld", severity: "P0" }]],
])("a handoff note that the critic %s makes the review incomplete", async (_, opinions) => {
  const answer = { ...EMPTY_CRITIQUE, opinions };
  const { verdict } = await runTestPanel({
    handoffs: [{ note: "The query may be open to injection." }],
    interceptRequest: ({ role }) => (role === "critic" ? { json: { answer } } : undefined),
  });

  expect(verdict).toBe("INCOMPLETE");
});

test("a rejected API key is not retried", async () => {
  const { verdict, failures, model } = await runTestPanel({
    interceptRequest: () => ({ error: { status: 401, type: "authentication_error" } }),
  });

  expect(verdict).toBe("INCOMPLETE");
  expect(failures.map(({ reason }) => reason)).toEqual(
    Array(5).fill(expect.stringContaining("key was refused")),
  );
  expect(model.calls).toHaveLength(5);
});

test("an exhausted quota reports its retry time", async () => {
  const { failures } = await runTestPanel({
    interceptRequest: createOneShotInterceptor("spec", {
      error: { status: 429, type: "rate_limit_error", retryAfter: 600 },
    }),
  });

  expect(failures).toMatchObject([{ role: "spec", retryAt: expect.stringMatching(/^\d{4}-.*Z$/) }]);
});

test("an incomplete review still blocks on the other reviewers' findings", async () => {
  const panelResult = await runTestPanel({
    defects: [SQL_INJECTION_DEFECT],
    interceptRequest: ({ role }) => (role === "spec" ? { refusal: true } : undefined),
  });

  expect(panelResult).toMatchObject({ verdict: "INCOMPLETE", decision: "REQUEST_CHANGES" });
});

describe("cancellation", () => {
  test.each(TESTED_STAGES)(
    "during the %s stage aborts its call and releases its reservation",
    async (stage) => {
      const abortController = new AbortController();
      const { runReview, model, ledger, events } = await createTestPanel({
        defects: SIGN_IN_DEFECTS,
        signal: abortController.signal,
        async interceptRequest({ role }, { beginResponse }) {
          if (role !== stage) return;
          await beginResponse();
          abortController.abort(new Error("Paused"));
          return { hang: true };
        },
      });

      await expect(runReview()).rejects.toThrow("Paused");
      await vi.waitFor(() => {
        expect(model.listRoleCalls(stage).every(({ isAborted }) => isAborted)).toBe(true);
        expect(ledger.budget.reservedMicroDollars).toBe(0);
      }, 20_000);
      expect(events.filter(({ status }) => status === "failed")).toEqual([]);
    },
  );

  test("before the start runs no stage and makes no call", async () => {
    const { runReview, model, events } = await createTestPanel({
      signal: AbortSignal.abort(new Error("Paused")),
    });

    await expect(runReview()).rejects.toThrow("Paused");
    expect([...events, ...model.calls]).toEqual([]);
  });
});
