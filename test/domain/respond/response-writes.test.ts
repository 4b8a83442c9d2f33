import { expect, test } from "vitest";
import { computeReactionWrites } from "#/lib/domain/desired-state/conversation.ts";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { planEffects } from "#/lib/domain/desired-state/plan-effects.ts";
import { listPendingFeedback } from "#/lib/domain/respond/pending-feedback.ts";
import {
  computeResponseWrites,
  listResponseEscalationReasons,
} from "#/lib/domain/respond/response-writes.ts";
import { buildEffect } from "#/test/support/pull-conversation.ts";
import { buildAct, getTimeBeforeNow, HEAD, PREVIOUS_HEAD } from "#/test/support/pull-state.ts";
import { buildOwnPullState, buildPushEffects, buildResponseHistory } from "./fixtures.ts";

const PAUSE_ACT = buildAct("colleague", { kind: "pause" });
const RESUME_ACT = buildAct("colleague", { id: 2, kind: "resume" });
const REJECT_ACT = buildAct("maintainer", { kind: "reject", detail: { hold: { key: "commits:2" } } });

function buildHeldFixState({ head = HEAD, acts = [], effect = {} }) {
  return buildOwnPullState({
    policy: { hold: ["fixes"] },
    history: {
      ...buildResponseHistory({ head }),
      acts,
      effects: [buildEffect("commits:2", { status: "held", ...effect })],
    },
  });
}

test.for([
  ["without a decision", {}, true],
  ["after a pause and a resume", { acts: [PAUSE_ACT, RESUME_ACT], effect: { status: "stale" } }, true],
  ["after its release", { effect: { status: "pending", releasedBy: "maintainer" } }, false],
])("with `hold: [fixes]`, a fix commit is held until it is released: %s", ([, options, isHeld]) => {
  expect(computeResponseWrites(buildHeldFixState(options))).toMatchObject([
    { isHeld, write: { kind: "create-commits" } },
  ]);
});

test.for([
  ["a pause", { acts: [PAUSE_ACT] }],
  ["a push", { head: PREVIOUS_HEAD }],
])("%s makes a held fix stale, with no commit and no reply", ([, options]) => {
  const pullState = buildHeldFixState(options);
  expect(planEffects(pullState, computeResponseWrites(pullState))).toEqual({ upserts: [], staleIds: [1] });
});

test.for([
  ["at its head", HEAD],
  ["after a push", PREVIOUS_HEAD],
])("a rejected fix gets one reply and is not written again %s", ([, head]) => {
  const pullState = buildHeldFixState({ head, acts: [REJECT_ACT], effect: { status: "rejected" } });
  expect(computeResponseWrites(pullState)).toMatchObject([
    {
      write: { kind: "review", replies: [{ body: expect.stringContaining("maintainer rejected the fix.") }] },
    },
  ]);
  expect(listPendingFeedback(pullState)).toEqual([]);
});

const buildPushHistory = (kind, sha = HEAD) => ({
  ...buildResponseHistory({ kind, head: "d".repeat(40) }),
  effects: buildPushEffects(sha),
});

test.for([
  ["a user's commit", {}, ["build"], [], []],
  ["a user's commit after the App's fix", buildPushHistory("comment", PREVIOUS_HEAD), ["build"], [], []],
  ["the App's fix", buildPushHistory("comment"), ["build", "lint"], ["ci"], []],
  ["the App's repair", buildPushHistory("ci"), ["build"], [], ["repair_failed"]],
  ["the App's repair, in a second check", buildPushHistory("ci"), ["build", "lint"], [], ["repair_failed"]],
])(
  "a CI failure is ignored, repaired or escalated depending on the head: %s",
  ([, history, checkNames, feedbackKinds, attentionCodes]) => {
    const checks = checkNames.map((name) => ({ name, state: "failed", details: "", annotations: [] }));
    const pullState = buildOwnPullState({ snapshot: { threads: [], checks }, history });
    expect(listPendingFeedback(pullState).map(({ kind }) => kind)).toEqual(feedbackKinds);
    expect(listResponseEscalationReasons(pullState).map(({ code }) => code)).toEqual(attentionCodes);
  },
);

test("praise gets a reaction and no reply", () => {
  const feedback = [
    { iterationId: 2, key: "reply:101", action: "ACKNOWLEDGE", reply: "", commitIndex: null },
  ];
  const pullState = buildOwnPullState({ history: { ...buildResponseHistory({ commits: [] }), feedback } });
  expect(computeResponseWrites(pullState)).toEqual([]);
  expect(computeReactionWrites(pullState)).toMatchObject([{ write: { subjectId: "IC_101" } }]);
});

test.for([
  ["the approval that requested it", 3600, "A requested change failed"],
  ["a later approval", 60, "nothing blocks"],
])("a failed fix blocks the merge until a later approval: %s", ([, approvalAgeSeconds, reason]) => {
  const pullState = buildOwnPullState({
    policy: { merge: true },
    history: {
      ...buildResponseHistory({ commits: [] }),
      feedback: [
        { iterationId: 2, key: "reply:101", action: "FIX", failure: "It is public.", commitIndex: null },
      ],
      acts: [buildAct("colleague", { kind: "approve", createdAt: getTimeBeforeNow(approvalAgeSeconds) })],
      effects: [buildEffect("replies:2")],
    },
  });
  const { conditions } = evaluatePull(pullState).merge;
  expect(conditions.find(({ name }) => name === "Review").reason).toContain(reason);
});
