import { expect, test } from "vitest";
import { createInMemoryPull } from "#/test/domain/pull/in-memory-pull.ts";

test.for([
  ["a push", { head: "d".repeat(40) }, "an earlier commit"],
  ["a base change", { baseKey: "release:1" }, "another base branch"],
])("%s dismisses the approval and resets the check before any review", ([, snapshot, message]) => {
  const pull = createInMemoryPull([], { policy: { trigger: "on-request" } });

  pull.update({ snapshot });

  expect(pull.listWrites("dismiss-review")).toMatchObject([{ message: expect.stringContaining(message) }]);
  expect([pull.listReviewStates(), pull.getCheck().conclusion]).toEqual([["DISMISSED"], "action_required"]);
});

test("a change request persists after a push, and is dismissed once it no longer applies", () => {
  const pull = createInMemoryPull(["P0", "P1"]);

  pull.push();
  pull.finishIteration({ recheck: {}, tracking: { hasCodeChanged: true } });
  expect([pull.listReviewStates(), pull.getCheck().conclusion]).toEqual([["CHANGES_REQUESTED"], "failure"]);

  pull.push();
  pull.finishIteration({ recheck: { status: "fixed" }, tracking: { hasCodeChanged: true, isTouched: true } });
  expect([pull.listReviewStates(), pull.getCheck().conclusion]).toEqual([
    ["DISMISSED", "COMMENTED"],
    "success",
  ]);
});

test("a dismissal that GitHub rejects is not retried, and is escalated until a user dismisses the review", () => {
  const pull = createInMemoryPull();
  pull.rejectedWriteKinds = ["dismiss-review"];
  pull.push();
  pull.rejectedWriteKinds = [];

  pull.finishIteration();
  expect(pull.listWrites("dismiss-review")).toEqual([]);
  expect(pull.getSummary()).toMatch(/needs attention.*dismiss it by hand/s);

  const [staleApproval, ...reviews] = pull.getState().snapshot.reviews;
  pull.update({ snapshot: { reviews: [{ ...staleApproval, state: "DISMISSED" }, ...reviews] } });
  expect(pull.listAttentionTexts()).toEqual([]);
  expect(pull.getSummary()).not.toContain("needs attention");
});
