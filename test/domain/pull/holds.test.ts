import { describe, expect, test } from "vitest";
import { listFindingsInHold } from "#/lib/domain/pull/withheld.ts";
import { buildIteration } from "#/test/support/pull-state.ts";
import { createInMemoryPull } from "./in-memory-pull.ts";

const ACTION_REASON = "Only staff reach it.";
const FINDING_TITLES = [1, 2, 3].map((findingNumber) => `Title of finding ${findingNumber}`);
const WALKTHROUGH_TEXT = "The id reaches a raw query.";
const FIX_OF_FIRST_FINDING = {
  recheck: { status: "fixed" },
  tracking: { hasCodeChanged: true, isTouched: true },
};

/** F-1 is a P0, F-2 is a P1, and F-3 is a P2 that only the summary lists. */
const createHeldPull = (severities = ["P0", "P1", "P2"]) =>
  createInMemoryPull(severities, {
    policy: { hold: ["REQUEST_CHANGES"], fix_on_request: true },
    iteration: { outcome: { ...buildIteration().outcome, walkthrough: [WALKTHROUGH_TEXT] } },
  });

function listPublishedTexts(pull) {
  const serializedWrites = JSON.stringify(["review", "summary", "check", "comment"].map(pull.listWrites));
  return [...FINDING_TITLES, WALKTHROUGH_TEXT].filter((text) => serializedWrites.includes(text));
}

const listHeldFindings = (pull) => listFindingsInHold(pull.getState().history, pull.findHold());

function postQuestion(pull) {
  pull.addComment("colleague", "@tribunal what did you find?");
  const [{ key }] = pull.planStart().triggers.messages;
  pull.finishIteration({ outcome: { answers: [{ key, answer: `I found this: ${FINDING_TITLES[1]}` }] } });
}

describe.for(["held", "rejected"])("a %s finding", (holdStatus) => {
  async function createWithheldPull() {
    const pull = createHeldPull();
    if (holdStatus === "rejected") await pull.resolveHold("reject");
    return pull;
  }

  test("is not posted with the decision of an override", async () => {
    const pull = await createWithheldPull();

    await pull.submitAction("colleague", { kind: "override", decision: "APPROVE", reason: ACTION_REASON });
    expect(pull.listWrites("review")).toMatchObject([
      { event: "APPROVE", body: expect.stringContaining("3 findings not posted") },
    ]);
    expect([pull.getCheck().conclusion, listPublishedTexts(pull)]).toEqual(["success", []]);

    await pull.submitAction("colleague", { kind: "override", decision: null, reason: ACTION_REASON });
    expect([listHeldFindings(pull).map(({ number }) => number), listPublishedTexts(pull)]).toEqual([
      [1, 2, 3],
      [],
    ]);
  });

  test("cannot be fixed by a command", async () => {
    const pull = await createWithheldPull();
    pull.addComment("colleague", "@tribunal fix F-2");
    expect([pull.listCommentBodies(), pull.planStart()]).toEqual([
      [expect.stringContaining("approved first")],
      null,
    ]);
  });

  test("is published by a release, and by no other change", async () => {
    const pull = await createWithheldPull();
    const submitAction = (action) =>
      pull.submitAction("colleague", { finding: 1, reason: ACTION_REASON, ...action });
    const changesByName = {
      "fix command": () => pull.addComment("colleague", "@tribunal fix F-2"),
      regrade: () => submitAction({ kind: "regrade", severity: "P1" }),
      dismissal: () => submitAction({ kind: "dismiss" }),
      restore: () => submitAction({ kind: "restore" }),
      question: () => postQuestion(pull),
      "policy change": () => pull.update({ policy: { hold: [] } }),
      push: () => pull.push(),
      "review of the push": () => pull.finishIteration(FIX_OF_FIRST_FINDING),
    };
    for (const [name, applyChange] of Object.entries(changesByName)) {
      await applyChange();
      expect([pull.listReviewStates(), pull.getCheck().conclusion, listPublishedTexts(pull)], name).toEqual([
        [],
        "action_required",
        [],
      ]);
    }
    expect(listHeldFindings(pull)).toMatchObject([{ number: 2, holdStatus }, { number: 3 }]);

    await pull.resolveHold("release");
    expect([pull.listReviewStates(), listPublishedTexts(pull)]).toEqual([
      ["COMMENTED"],
      FINDING_TITLES.slice(1),
    ]);
  });
});

test("the walkthrough and positives of a later iteration do not disclose a rejected finding", async () => {
  const pull = createHeldPull(["P0"]);
  await pull.resolveHold("reject");

  pull.push();
  const outcome = { walkthrough: [WALKTHROUGH_TEXT], positives: [`Fixed: ${FINDING_TITLES[0]}`] };
  pull.finishIteration({ ...FIX_OF_FIRST_FINDING, outcome });

  expect([pull.listReviewStates(), listPublishedTexts(pull)]).toEqual([["APPROVED"], []]);
});

test("a withheld answer and the walkthrough are posted when the findings are released", async () => {
  const pull = createHeldPull();
  postQuestion(pull);
  expect(pull.listCommentBodies()).toEqual([expect.stringContaining("held or was rejected")]);

  await pull.resolveHold("release");
  expect(pull.listCommentBodies()[1]).toContain(`I found this: ${FINDING_TITLES[1]}`);
  expect(pull.getSummary()).toContain(WALKTHROUGH_TEXT);
});

test("the panel's thread replies in a rejected review stay unposted after an override", async () => {
  const pull = createHeldPull(["P1", "P0"]);
  await pull.resolveHold("release");
  pull.push();
  pull.finishIteration(FIX_OF_FIRST_FINDING);
  expect(pull.findHold().write.replies).toHaveLength(1);

  await pull.resolveHold("reject");
  await pull.submitAction("colleague", { kind: "override", decision: "COMMENT", reason: ACTION_REASON });

  expect(pull.getLastReview().body).toContain(ACTION_REASON);
  expect(pull.listReplies()).toEqual([]);
});

describe("a held approval", () => {
  const createHeldApproval = () => createInMemoryPull([], { policy: { hold: ["APPROVE"] } });

  test("is not posted after a rejection", async () => {
    const pull = createHeldApproval();
    await pull.resolveHold("reject");
    expect(pull.listReviewStates()).toEqual([]);
    expect(pull.getCheck()).toMatchObject({
      conclusion: "action_required",
      title: "A person rejected this review",
    });
  });

  test("cannot be released after a push, and the approval of the new head is held again", async () => {
    const pull = createHeldApproval();
    const [releaseAction, staleHead] = [
      { kind: "release", holdId: pull.findHold().id },
      pull.getState().snapshot.head,
    ];
    pull.push();
    pull.finishIteration();

    for (const [head, text] of [
      [undefined, "is not pending"],
      [staleHead, "The head has moved"],
    ])
      await expect(pull.submitAction("colleague", releaseAction, head)).rejects.toMatchObject({
        text: expect.stringContaining(text),
      });
    expect([pull.listReviewStates(), pull.getCheck().conclusion]).toEqual([[], "action_required"]);

    await pull.resolveHold("release");
    expect(pull.listWrites("review")).toMatchObject([
      { event: "APPROVE", head: pull.getState().snapshot.head },
    ]);
  });
});
