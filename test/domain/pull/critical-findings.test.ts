import { expect, test } from "vitest";
import { buildAnchoredFinding, createInMemoryPull } from "./in-memory-pull.ts";

const GUARD_LINE = "const id = parseId(request.id);";
const CITED_FIX_RECHECK = {
  status: "fixed",
  citations: [{ path: "src/route.ts", side: "head", quote: GUARD_LINE }],
};
const buildPushTracking = (text: string) => ({
  hasCodeChanged: true,
  pushedDiff: [{ path: "src/route.ts", hunks: [{ lines: [{ kind: "added", text }] }] }],
});
const EDITED_LINES_TRACKING = { hasCodeChanged: true, isTouched: true };

function replyAndRecheckFinding(pull, recheck) {
  pull.replyToThread("author", "It is safe.");
  pull.finishIteration({ recheck });
}

function pushAndRecheckFinding(pull, iterationResult) {
  pull.push();
  pull.finishIteration(iterationResult);
}

function expectPullBlocked(pull) {
  expect(pull.listFindingStatuses()[0]).toBe("open");
  expect(pull.listReviewStates()[0]).toBe("CHANGES_REQUESTED");
  expect(pull.listReviewStates()).not.toContain("APPROVED");
  expect(pull.getCheck().conclusion).toBe("failure");
}

test("replies alone never approve a P0, even when the model withdraws it", () => {
  const pull = createInMemoryPull(["P0"]);

  for (const status of ["deferred", "withdrawn", "fixed", "open", "withdrawn"]) {
    replyAndRecheckFinding(pull, { stance: "disputes", status });
    expectPullBlocked(pull);
  }

  expect(pull.listReplies()[0]).toContain("A P0 cannot be left for later.");
  expect(pull.listAttentionTexts()).toContainEqual(expect.stringContaining("F-1 needs a ruling"));
  expect(pull.getSummary()).toContain("This needs attention.");
});

test("a P0 is fixed by new code at another location if the recheck quotes that code", () => {
  const pull = createInMemoryPull(["P0"]);
  pushAndRecheckFinding(pull, { recheck: CITED_FIX_RECHECK, tracking: buildPushTracking(GUARD_LINE) });
  expect([pull.listFindingStatuses(), pull.listReviewStates()]).toEqual([
    ["fixed"],
    ["DISMISSED", "APPROVED"],
  ]);
});

test("a P0 is not fixed by an unrelated push, nor by quoted new code once it is contested", () => {
  const pull = createInMemoryPull(["P0"]);

  pull.replyToThread("author", "It is fixed.");
  pushAndRecheckFinding(pull, {
    recheck: { ...CITED_FIX_RECHECK, stance: "answers" },
    tracking: buildPushTracking("// A remark"),
  });
  expectPullBlocked(pull);

  pushAndRecheckFinding(pull, { recheck: CITED_FIX_RECHECK, tracking: buildPushTracking(GUARD_LINE) });
  expectPullBlocked(pull);
});

test("a reply after a failed fix does not fix a P0", () => {
  const pull = createInMemoryPull(["P0"]);
  pushAndRecheckFinding(pull, { recheck: {}, tracking: EDITED_LINES_TRACKING });

  replyAndRecheckFinding(pull, { stance: "answers", status: "fixed" });

  expectPullBlocked(pull);
});

test("an edit of its lines does not fix a P0 that the reviewers raise again", () => {
  const pull = createInMemoryPull(["P0"]);
  const raisedFindings = [buildAnchoredFinding(2, "P0", { status: "merged", mergedInto: 1 })];
  pushAndRecheckFinding(pull, {
    recheck: { status: "fixed" },
    tracking: EDITED_LINES_TRACKING,
    raisedFindings,
  });
  expectPullBlocked(pull);
});

test("a P0 that is disputed twice is escalated until a push fixes it", () => {
  const pull = createInMemoryPull(["P0"]);
  replyAndRecheckFinding(pull, { stance: "disputes" });
  expect(pull.listAttentionTexts()).toEqual([]);

  replyAndRecheckFinding(pull, { stance: "disputes" });
  expect(pull.listAttentionTexts()).toContainEqual(expect.stringContaining("disputed twice"));

  pushAndRecheckFinding(pull, { recheck: { status: "fixed" }, tracking: EDITED_LINES_TRACKING });
  expect([pull.listAttentionTexts(), pull.listReviewStates().at(-1)]).toEqual([[], "APPROVED"]);
});

test("a blocking decision at the iteration limit is escalated until a writer acts", () => {
  const pull = createInMemoryPull(["P0"]);

  for (const _ of [2, 3]) pushAndRecheckFinding(pull, { recheck: {}, tracking: { hasCodeChanged: true } });
  expectPullBlocked(pull);
  expect(pull.listAttentionTexts()).toEqual([expect.stringContaining("iteration limit")]);

  pull.addComment("colleague", "@tribunal dismiss F-1 the id is a number");
  expect(pull.listAttentionTexts()).toEqual([]);
});

test.for([
  ["a fixed P0 whose fix is reverted", "P0", "fixed", "reverted", null, "open"],
  ["a fixed P0 whose fix is edited and cited again", "P0", "fixed", "edited", { status: "fixed" }, "fixed"],
  [
    "a fixed P0 whose edited fix is misquoted",
    "P0",
    "fixed",
    "edited",
    { status: "fixed", verified: false },
    "open",
  ],
  ["a withdrawn P1 that the recheck upholds", "P1", "withdrawn", "edited", { status: "open" }, "open"],
  [
    "a withdrawn P1 that the recheck withdraws",
    "P1",
    "withdrawn",
    "edited",
    { status: "withdrawn" },
    "withdrawn",
  ],
])(
  "a recheck updates the status and the thread of %s",
  ([, severity, status, fixState, recheck, expectedStatus]) => {
    const pull = createInMemoryPull([severity]);
    pushAndRecheckFinding(pull, { recheck: { status }, tracking: EDITED_LINES_TRACKING });

    pushAndRecheckFinding(pull, { recheck, tracking: { hasCodeChanged: true, fixState } });

    const isClosed = expectedStatus !== "open";
    expect(pull.listFindingStatuses()).toEqual([expectedStatus]);
    expect(pull.getState().snapshot.threads[0].isResolved).toBe(isClosed);
    expect(pull.listReviewStates().includes("APPROVED")).toBe(isClosed);
  },
);
