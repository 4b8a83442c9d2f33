import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  advanceFindingProgress,
  INITIAL_FINDING_PROGRESS,
  type Recheck,
  type RecheckContext,
} from "#/lib/domain/findings/lifecycle.ts";

const DEFAULT_RECHECK: Recheck = {
  number: 1,
  status: "open",
  stance: "none",
  reply: "The model's reply.",
  citations: [],
  verified: true,
  movedTo: null,
};
const DEFAULT_CONTEXT: RecheckContext = {
  severity: "P1",
  hasCodeChanged: false,
  isTouched: false,
  isNewCodeQuoted: false,
  hasAuthorReply: false,
  hasWriterReply: false,
  hasAnyReply: false,
};
const UNTRUSTED_REPLY_CONTEXT = { hasAnyReply: true, hasAuthorReply: true };
const WRITER_REPLY_CONTEXT = { ...UNTRUSTED_REPLY_CONTEXT, hasWriterReply: true };
const P0_CONTEXT = { severity: "P0" } as const;
const QUOTED_NEW_CODE_CONTEXT = { hasCodeChanged: true, isNewCodeQuoted: true };

const advanceTestFinding = (
  recheck: Partial<Recheck>,
  contextOverrides: Partial<RecheckContext>,
  previousProgress = INITIAL_FINDING_PROGRESS,
) =>
  advanceFindingProgress(
    previousProgress,
    { ...DEFAULT_RECHECK, ...recheck },
    { ...DEFAULT_CONTEXT, ...contextOverrides },
  );

test.each([
  [
    "a `fixed` recheck after a push marks the finding as fixed",
    { status: "fixed" },
    { hasCodeChanged: true },
    "fixed",
  ],
  [
    "a `fixed` recheck without a push withdraws the finding",
    { status: "fixed" },
    WRITER_REPLY_CONTEXT,
    "withdrawn",
  ],
  [
    "a `fixed` recheck with an unverified citation leaves the finding open",
    { status: "fixed", verified: false },
    { hasCodeChanged: true },
    "open",
  ],
  [
    "a refutation with an unverified citation leaves the finding open",
    { status: "withdrawn", verified: false },
    WRITER_REPLY_CONTEXT,
    "open",
  ],
  ["an untrusted user can refute a finding", { status: "withdrawn" }, UNTRUSTED_REPLY_CONTEXT, "withdrawn"],
  ["a writer can defer a finding", { status: "deferred" }, WRITER_REPLY_CONTEXT, "deferred"],
  ["an untrusted user cannot defer a finding", { status: "deferred" }, UNTRUSTED_REPLY_CONTEXT, "open"],
  [
    "a P0 is fixed by an edit of its lines",
    { status: "fixed" },
    { ...P0_CONTEXT, hasCodeChanged: true, isTouched: true },
    "fixed",
  ],
  [
    "a P0 is fixed by new code that the recheck quotes",
    { status: "fixed" },
    { ...P0_CONTEXT, ...QUOTED_NEW_CODE_CONTEXT },
    "fixed",
  ],
  [
    "a P0 is not fixed by an edit at another location while it is disputed",
    { status: "fixed", stance: "disputes" },
    { ...P0_CONTEXT, ...QUOTED_NEW_CODE_CONTEXT, ...WRITER_REPLY_CONTEXT },
    "open",
  ],
] as const)("%s", (_, recheck, contextOverrides, status) => {
  expect(advanceTestFinding(recheck, contextOverrides).progress.status).toBe(status);
});

test("the model's reply is replaced if its recheck status is not applied", () => {
  expect(advanceTestFinding({ status: "deferred" }, { ...P0_CONTEXT, ...WRITER_REPLY_CONTEXT }).reply).toBe(
    "A P0 cannot be left for later.",
  );
  expect(advanceTestFinding({ status: "fixed" }, { ...P0_CONTEXT, ...WRITER_REPLY_CONTEXT }).reply).toContain(
    "could not confirm",
  );
});

test.each([
  ["a writer's second dispute concedes a P1", WRITER_REPLY_CONTEXT, { status: "conceded" }],
  [
    "an untrusted author's second dispute concedes nothing",
    UNTRUSTED_REPLY_CONTEXT,
    { status: "open", contested: null },
  ],
  ["a dispute without a reply does not count", {}, { status: "open", disputes: 0 }],
  [
    "anyone's second dispute of a P0 is escalated",
    { ...P0_CONTEXT, ...UNTRUSTED_REPLY_CONTEXT },
    { contested: expect.any(String) },
  ],
])("%s", (_, contextOverrides, expectedProgress) => {
  const { progress } = advanceTestFinding({ stance: "disputes" }, contextOverrides);
  expect(progress).toMatchObject({ status: "open", contested: null });
  expect(advanceTestFinding({ stance: "disputes" }, contextOverrides, progress).progress).toMatchObject(
    expectedProgress,
  );
});

test("neither a recheck nor a comment closes a P0 unless a push affects it", async () => {
  const recheckArbitrary = fc.record({
    status: fc.constantFrom("open", "fixed", "withdrawn", "deferred"),
    stance: fc.constantFrom("none", "answers", "disputes"),
    commenter: fc.constantFrom({}, UNTRUSTED_REPLY_CONTEXT, WRITER_REPLY_CONTEXT),
    hasCodeChanged: fc.boolean(),
  });
  const staysOpenProperty = fc.property(
    fc.array(recheckArbitrary),
    fc.boolean(),
    (rechecks, wasFixAttempted) => {
      let progress = { ...INITIAL_FINDING_PROGRESS, attempted: wasFixAttempted };
      for (const { commenter: commenterContext, hasCodeChanged, ...recheck } of rechecks) {
        ({ progress } = advanceTestFinding(
          recheck,
          { ...P0_CONTEXT, ...commenterContext, hasCodeChanged },
          progress,
        ));
        expect(progress.status).toBe("open");
      }
    },
  );
  await fc.assert(staysOpenProperty, { seed: 1 });
});
