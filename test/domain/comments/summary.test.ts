import { expect, test } from "vitest";
import { renderCollapsedPrompt } from "#/lib/domain/comments/finding.ts";
import { renderHeadline } from "#/lib/domain/comments/headline.ts";
import { renderWalkthrough } from "#/lib/domain/comments/walkthrough.ts";
import { computeOwnCheck } from "#/lib/domain/desired-state/check.ts";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { renderSummaryComment } from "#/lib/domain/desired-state/summary.ts";
import { buildRawFinding } from "#/test/domain/findings/fixtures.ts";
import {
  buildFinding,
  buildIteration,
  buildPullState,
  buildScopedFile,
  HEAD,
} from "#/test/support/pull-state.ts";

test.each([
  ["complete", "REQUEST_CHANGES", ["P0", "P1"], "**1 blocking issue, 1 to fix** at SHA · changes requested"],
  ["complete", "COMMENT", ["P1", "P1", "P2"], "**2 issues to fix, 1 optional** at SHA · does not block"],
  ["complete", "APPROVE", ["P2"], "**1 optional improvement** at SHA · does not block"],
  ["complete", "COMMENT", ["P0"], "**1 blocking issue** at SHA"],
  ["complete", "APPROVE", [], "**No open issues** at SHA"],
  ["overridden", "APPROVE", ["P0"], "**1 blocking issue** at SHA · approved"],
  ["incomplete", "COMMENT", [], "**Review incomplete** at SHA · not a pass"],
  ["unread", "COMMENT", [], "**Not reviewed** at SHA · no file could be read"],
])(
  "the headline summarizes the status %s, the decision %s and the severities %j",
  (status, decision, severities, expected) => {
    const findings = severities.map((severity) => ({ severity }));
    expect(renderHeadline({ head: HEAD, status, decision, findings })).toBe(
      expected.replace("SHA", "`aaaaaaa`"),
    );
  },
);

test("the walkthrough lists described files first, and keeps a line about an unchanged file as prose", () => {
  const text = "It adds search.\n- `b.ts`: adds <b>\n- `other.ts`: unchanged";
  const files = [buildScopedFile("a.ts"), buildScopedFile("b.ts")];
  expect(renderWalkthrough([[text], ["It fixes a typo.\n- `b.ts`: typo"]], files)).toContain(
    "It adds search.\n- `other.ts`: unchanged\n\n- `b.ts` (+1 −0): adds \\<b>\n- `a.ts` (+1 −0)\n\n**Since the first review**\n\n- It fixes a typo.\n",
  );
});

test("the agent prompt contains the most severe findings within its size limit, and states their count", () => {
  const findings = ["P2", "P0", "P1"].map((severity, index) => ({
    ...buildRawFinding({ severity, claim: "x".repeat(9_000) }),
    number: index + 1,
  }));
  const prompt = renderCollapsedPrompt(findings);
  expect(prompt).toContain("(2 of 3 findings)");
  expect(prompt.match(/^F-\d/gm)).toEqual(["F-2", "F-3"]);
});

test("a finding's text forms no suggestion fence in the agent prompt, and cannot close its data block", () => {
  const claim = "Claim\n```suggestion```\n```suggestionsuggestion";
  const prompt = renderCollapsedPrompt([{ ...buildRawFinding({ claim }), number: 1 }]);
  expect(prompt).not.toContain("`suggestion");
  expect(prompt.match(/^`{4,}$/gm)).toEqual(["````", "`````"]);
});

test("a rejected finding is in neither the check, the summary nor its agent prompt", () => {
  const findings = [buildFinding(), buildFinding({ id: 2, number: 2, holdStatus: "rejected" })];
  const pullState = buildPullState({ history: { iterations: [buildIteration()], findings } });
  // No review is pending, as after a user has released one that omits F-2.
  const evaluation = { ...evaluatePull(pullState), review: null };
  const check = computeOwnCheck(pullState, evaluation);
  for (const text of [check.summary, renderSummaryComment(pullState, evaluation, check)]) {
    expect(text).toContain("F-1");
    expect(text).not.toContain("F-2");
  }
});
