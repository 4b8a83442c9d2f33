import { expect, test } from "vitest";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { INITIAL_FINDING_PROGRESS } from "#/lib/domain/findings/lifecycle.ts";
import { listNewNotificationEvents } from "#/lib/domain/notifications/events.ts";
import {
  buildFinding,
  buildIteration,
  buildLabelEvent,
  buildPullState,
  HEAD,
  PREVIOUS_HEAD,
} from "#/test/support/pull-state.ts";

const MERGE_OPTIONS = {
  policy: { merge: true, expect_ci: true },
  history: { iterations: [buildIteration()] },
};
const WRITER_LABEL = { requests: [buildLabelEvent("colleague", "auto-merge-allowed")] };
const JUDGE_FAILURE = { part: 0, role: "judge", reason: "The model refused.", passing: false };

/** `storedText` is the key suffix that release 0.1 stored: the first 80 characters of the reason text. */
const ATTENTION_CASES = [
  {
    code: "review_incomplete",
    storedText: "The review could not be completed.",
    options: {
      history: {
        iterations: [
          buildIteration({
            status: "incomplete",
            outcome: { ...buildIteration().outcome, failures: [JUDGE_FAILURE] },
          }),
        ],
      },
    },
  },
  {
    code: "finding_contested:1",
    storedText: "F-1 needs a ruling: it is disputed.",
    options: {
      history: {
        iterations: [buildIteration()],
        findings: [buildFinding({ progress: { ...INITIAL_FINDING_PROGRESS, contested: "it is disputed" } })],
      },
    },
  },
  {
    code: "write_refused:check",
    storedText: `GitHub refused the check run. It said: ${"x".repeat(41)}`,
    options: {
      history: {
        effects: [
          { key: `check:${HEAD}`, status: "refused", write: { kind: "check" }, error: "x".repeat(100) },
        ],
      },
    },
  },
  {
    code: "merge_stuck:CI",
    storedText: "No CI has reported in ten minutes. If there is none, set `expect_ci: false`.",
    options: { ...MERGE_OPTIONS, snapshot: WRITER_LABEL },
  },
  {
    code: "merge_stuck:CI",
    storedText: "GitHub did not show all of the checks.",
    options: { ...MERGE_OPTIONS, snapshot: { ...WRITER_LABEL, hasAllChecks: false } },
  },
];

function listNewAttentionKeys(options, notifiedEventKeys) {
  const pullState = buildPullState({ ...options, pull: { notifiedEventKeys } });
  return listNewNotificationEvents(pullState, evaluatePull(pullState))
    .filter(({ event }) => event === "needs_a_person")
    .map(({ key }) => key);
}

test.each(ATTENTION_CASES)("$code is notified once per head", ({ code, options }) => {
  const key = `attention:${HEAD}:${code}`;
  expect(listNewAttentionKeys(options, [`attention:${PREVIOUS_HEAD}:${code}`])).toEqual([key]);
  expect(listNewAttentionKeys(options, [key])).toEqual([]);
});

test.each(ATTENTION_CASES)(
  "$code is not notified again if release 0.1 stored its key",
  ({ code, storedText, options }) => {
    expect(listNewAttentionKeys(options, [`attention:${HEAD}:${storedText}`])).toEqual([]);
    expect(listNewAttentionKeys(options, [`attention:${PREVIOUS_HEAD}:${storedText}`])).toEqual([
      `attention:${HEAD}:${code}`,
    ]);
  },
);
