import { expect, test } from "vitest";
import { computeOwnCheck } from "#/lib/domain/desired-state/check.ts";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { resolveAction } from "#/lib/domain/pull/resolve-action.ts";
import {
  buildAct,
  buildActor,
  buildFinding,
  buildIteration,
  buildPullState,
  HEAD,
} from "#/test/support/pull-state.ts";

const P0_FINDING = buildFinding({ severity: "P0" });
const P2_FINDING = buildFinding({ severity: "P2" });
const DISMISSED_P0_FINDING = buildFinding({ severity: "P0", status: "dismissed" });
const OTHER_P0_FINDING = buildFinding({ id: 2, number: 2, severity: "P0" });

const buildState = (findings, acts = []) =>
  buildPullState({ history: { iterations: [buildIteration()], findings, acts } });

/** Overrides the decision given `findingsBefore`, and returns the desired output given `findingsAfter`. */
function computeOutputAfterOverride(login, decision, findingsBefore, findingsAfter) {
  const user = { ...buildActor(login), isAdmin: false };
  const { detail } = resolveAction(
    { kind: "override", decision, reason: "Staff only" },
    HEAD,
    user,
    buildState(findingsBefore),
  );
  expect(detail).toMatchObject({ decision });
  const pullState = buildState(findingsAfter, [
    buildAct(login, { kind: "override", detail, reason: "Staff only" }),
  ]);
  const evaluation = evaluatePull(pullState);
  return [evaluation.review.write.event, computeOwnCheck(pullState, evaluation).conclusion];
}

test.for([
  ["an open P0", "APPROVE", [P0_FINDING]],
  ["an open P0 and a dismissed P0", "APPROVE", [DISMISSED_P0_FINDING, OTHER_P0_FINDING]],
  ["an open P0 and a P2", "COMMENT", [P2_FINDING, OTHER_P0_FINDING]],
])("with %s, an override to %s applies while the findings are unchanged", ([, decision, findings]) => {
  expect(computeOutputAfterOverride("colleague", decision, findings, findings)).toEqual([
    decision,
    "success",
  ]);
});

test.for([
  [
    "a P0 is restored after the author's stricter override",
    "author",
    "COMMENT",
    [DISMISSED_P0_FINDING],
    [P0_FINDING],
  ],
  ["a new P0 is raised", "colleague", "APPROVE", [P0_FINDING], [P0_FINDING, OTHER_P0_FINDING]],
  [
    "a second P0 is restored",
    "colleague",
    "APPROVE",
    [DISMISSED_P0_FINDING, OTHER_P0_FINDING],
    [P0_FINDING, OTHER_P0_FINDING],
  ],
  [
    "a P2 is regraded to P0",
    "colleague",
    "COMMENT",
    [P2_FINDING, OTHER_P0_FINDING],
    [P0_FINDING, OTHER_P0_FINDING],
  ],
])("an override is superseded when %s", ([, ...overrideArguments]) => {
  expect(computeOutputAfterOverride(...overrideArguments)).toEqual(["REQUEST_CHANGES", "failure"]);
});
