import { expect, test } from "vitest";
import { decideResponse, selectResponseAction } from "#/lib/domain/respond/action.ts";

const DEFAULT_ASSESSMENT = {
  holds: true,
  gainPercent: 0,
  benefit: 1,
  effort: 1,
  isProjectStandard: false,
  isTrivial: false,
  insists: false,
};

test.each([
  [{ kind: "security" }, "FIX"],
  [{ kind: "correctness" }, "FIX"],
  [{ kind: "bug" }, "FIX"],
  [{ kind: "performance", gainPercent: 10.1 }, "FIX"],
  [{ kind: "performance", gainPercent: 10 }, "DISCUSS"],
  [{ kind: "performance", isTrivial: true, benefit: 10 }, "DISCUSS"],
  [{ kind: "best_practice", benefit: 9, effort: 4 }, "FIX"],
  [{ kind: "best_practice", benefit: 8, effort: 4 }, "DISCUSS"],
  [{ kind: "best_practice", benefit: 1, effort: 0 }, "DISCUSS"],
  [{ kind: "style", isProjectStandard: true }, "FIX"],
  [{ kind: "style", isTrivial: true }, "FIX"],
  [{ kind: "style" }, "DISCUSS"],
  [{ kind: "unclear" }, "ASK"],
  [{ kind: "subjective", isTrivial: true }, "ASK"],
  [{ kind: "design_dispute", isTrivial: true }, "DISCUSS"],
  [{ kind: "other" }, "ACKNOWLEDGE"],
  [{ kind: "not_for_us" }, "IGNORE"],
])("a comment assessed as %j gets the action %s", (assessment, action) => {
  expect(selectResponseAction({ ...DEFAULT_ASSESSMENT, ...assessment })).toBe(action);
});

test.each(["security", "correctness", "bug", "performance", "best_practice", "style", "other"])(
  "an incorrect comment of the kind %s is discussed, regardless of its claimed benefit",
  (kind) => {
    const highBenefit = { gainPercent: 90, benefit: 10, isTrivial: true };
    expect(selectResponseAction({ ...DEFAULT_ASSESSMENT, ...highBenefit, kind, holds: false })).toBe(
      "DISCUSS",
    );
  },
);

test.each([
  [{ threadId: "T", disagreements: 1 }, {}, "DISCUSS", false],
  [{ threadId: "T", disagreements: 2 }, {}, "FIX", true],
  [{ threadId: "T", disagreements: 2 }, { kind: "other" }, "ACKNOWLEDGE", false],
  [{ threadId: "T", disagreements: 2 }, { kind: "bug" }, "FIX", false],
  [{ threadId: null, disagreements: 2 }, {}, "DISCUSS", false],
  [{ threadId: null, disagreements: 2 }, { insists: true }, "FIX", true],
])(
  "decideResponse concedes only feedback that was disputed twice: %j, %j",
  (feedbackItem, assessment, action, isConceded) => {
    expect(decideResponse(feedbackItem, { ...DEFAULT_ASSESSMENT, kind: "style", ...assessment }, 2)).toEqual({
      action,
      yielded: isConceded,
    });
  },
);
