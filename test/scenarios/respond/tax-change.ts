// The browser tests import this file, so it must not import the application or vitest.
import type { PullHandle } from "#/test/fakes/github/index.ts";
import { buildReplaceEdit } from "#/test/support/scripted-fixer.ts";

export const TAX_PATH = "src/tax.ts";
export const TAX_FILES = { [TAX_PATH]: "const rate = 19;\nconst free = 0;\n" };
export const FIXED_TAX_SOURCE = "const rate = 20;\nconst free = 0;\n";

export const WRONG_RATE_COMMENT = "The rate is wrong.";
export const RAISE_RATE_SCRIPT = {
  commentText: WRONG_RATE_COMMENT,
  subject: "Raise the rate",
  edits: [buildReplaceEdit(TAX_PATH, "19", "20")],
};

/** Submits one review with inline `comments`. Each defaults to line 1 of `TAX_PATH`; a string is its body. */
export function submitInlineComments(
  pull: PullHandle,
  comments: (string | object)[] = [WRONG_RATE_COMMENT],
  login = "colleague",
) {
  return pull.submitReview(login, {
    event: "COMMENT",
    comments: comments.map((comment) => ({
      path: TAX_PATH,
      line: 1,
      ...(typeof comment === "string" ? { body: comment } : comment),
    })),
  });
}
