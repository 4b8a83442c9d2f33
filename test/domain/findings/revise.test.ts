import { expect, test } from "vitest";
import { computeOwnCheck } from "#/lib/domain/desired-state/check.ts";
import { computeThreadResolutionWrites } from "#/lib/domain/desired-state/conversation.ts";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { INITIAL_FINDING_PROGRESS } from "#/lib/domain/findings/lifecycle.ts";
import { reviseFinding } from "#/lib/domain/findings/revise.ts";
import { listPendingMessages } from "#/lib/domain/pull/messages.ts";
import {
  buildFindingEvent,
  buildFindingThread,
  buildFirstReviewEffect,
} from "#/test/support/pull-conversation.ts";
import {
  buildActor,
  buildFinding,
  buildIteration,
  buildPullState,
  HEAD,
  PREVIOUS_HEAD,
} from "#/test/support/pull-state.ts";
import { TEST_LOCATION } from "./fixtures.ts";

const DEFAULT_RECHECK = {
  number: 1,
  status: "open",
  stance: "none",
  reply: "",
  citations: [],
  verified: true,
};

/** Revises the posted P1 finding F-1 in the last of `iterationCount` iterations, and returns the desired output. */
function computeDesiredOutput({
  author = "author",
  replies = [],
  recheck = {},
  push = null,
  progress = {},
  iterationCount = 2,
  newFindings = [],
}) {
  const finding = buildFinding({ progress: { ...INITIAL_FINDING_PROGRESS, ...progress } });
  const pullState = buildPullState({
    snapshot: { author: buildActor(author), threads: [buildFindingThread(replies)] },
    history: {
      iterations: Array.from({ length: iterationCount }, (_, index) =>
        buildIteration({ id: index + 1, number: index + 1 }),
      ),
      findings: [finding],
      effects: [buildFirstReviewEffect(push ? PREVIOUS_HEAD : HEAD)],
    },
  });
  const { event, ...revision } = reviseFinding(
    finding,
    { location: TEST_LOCATION, isTouched: false, hasCodeChanged: push !== null, pushedDiff: [], ...push },
    {
      rechecks: [{ ...DEFAULT_RECHECK, ...recheck }],
      findings: newFindings.map((newFinding) => ({ ...finding.original, ...newFinding })),
      messages: listPendingMessages(pullState),
      author,
    },
  );
  pullState.history.findings = [
    { ...finding, ...revision, events: event ? [buildFindingEvent(event)] : [] },
    ...newFindings.map(buildFinding),
  ];
  const evaluation = evaluatePull(pullState);
  return {
    status: revision.status,
    decision: evaluation.reviewStatus.decision,
    review: evaluation.review?.write ?? null,
    isThreadResolved: computeThreadResolutionWrites(pullState).some(({ write }) => write.resolved),
    conclusion: computeOwnCheck(pullState, evaluation).conclusion,
  };
}

const buildReplyMatcher = (text) => ({ replies: [{ body: expect.stringContaining(text) }] });

test.for([
  ["an untrusted author", "outsider", "open", "Only someone with write access", false],
  ["a writer", "colleague", "deferred", "Left for later.", true],
])(
  "a request by %s to defer a finding is applied only with write access",
  ([, login, status, reply, isThreadResolved]) => {
    const recheck = { stance: "answers", status: "deferred" };
    expect(computeDesiredOutput({ author: "outsider", replies: [[login, "Later."]], recheck })).toMatchObject(
      {
        status,
        review: buildReplyMatcher(reply),
        isThreadResolved,
      },
    );
  },
);

test.for([
  ["the author's answer in iteration 2", "author", 2, "COMMENT"],
  ["the author's answer in iteration 3", "author", 3, "APPROVE"],
  ["another writer's reply in iteration 3", "colleague", 3, "COMMENT"],
])("the decision on an open P1 is recomputed after %s", ([, login, iterationCount, decision]) => {
  const replies = [[login, "It matters."]];
  expect(
    computeDesiredOutput({ replies, recheck: { stance: "answers", reply: "It remains." }, iterationCount }),
  ).toMatchObject({
    status: "open",
    decision,
    review: { event: decision },
  });
});

test("a new P1 after the third iteration is posted, and blocks the approval of an answered P1", () => {
  const newFinding = { id: 2, number: 2, raisedIn: 4, anchor: { path: TEST_LOCATION.path, line: 35 } };
  expect(
    computeDesiredOutput({
      push: {},
      progress: { answered: true },
      iterationCount: 4,
      newFindings: [newFinding],
    }),
  ).toMatchObject({ review: { event: "COMMENT", comments: [{ body: expect.stringContaining("F-2") }] } });
});

test("an unrelated push posts no update about an open finding", () => {
  expect(computeDesiredOutput({ push: {}, recheck: { reply: "The defect remains." } })).toEqual({
    status: "open",
    decision: "COMMENT",
    review: null,
    isThreadResolved: false,
    conclusion: "success",
  });
});

test.for([2, 5])("a defect that is raised again in iteration %i gets no second thread", (iterationCount) => {
  const duplicateFinding = { id: 2, number: 2, status: "merged", mergedInto: 1 };
  expect(
    computeDesiredOutput({ push: { isTouched: true }, iterationCount, newFindings: [duplicateFinding] }),
  ).toMatchObject({
    status: "open",
    review: { comments: [], ...buildReplyMatcher("Still open.") },
    isThreadResolved: false,
  });
});
