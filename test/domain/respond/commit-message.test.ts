import { expect, test } from "vitest";
import { buildCommitMessage } from "#/lib/domain/respond/commit-message.ts";

test("a commit message references each comment once", () => {
  const feedbackItems = ["a", "b", "a"].map((name) => ({ url: `https://example.com/${name}` }));
  expect(buildCommitMessage("fix(cart): round app/[id].ts", feedbackItems)).toBe(
    "fix(cart): round app/[id].ts\n\nIn answer to https://example.com/a\nIn answer to https://example.com/b",
  );
});

test.each([
  ["Fixes #12 and acme/shop#3, cc @acme/team", "Fixes 12 and acme/shop3, cc acme/team"],
  ["Closes GH-12 and GH#-13", "Closes GH 12 and GH 13"],
  ["Closes https://example.com/a/b/issues/1 or https:#//example.com/x", "Closes or"],
  ["Closes github.com/acme/shop/issues/1", "Closes"],
  ["Tidy [skip ci] [CI SKIP] [no ci] ***NO_CI***", "Tidy skip ci CI SKIP no ci NO_CI"],
  ["Tidy [sk#ip ci]", "Tidy skip ci"],
  ["Tidy [skip\u200B ci]", "Tidy skip ci"],
  ["Tidy [skip [skip ci] ci]", "Tidy skip skip ci ci"],
  ["Tidy\n\nCo-authored-by: maintainer", "Tidy Co-authored-by maintainer"],
  [" skip-checks:: true", "skip-checks true"],
  ["fixup! Start the project", "fixup Start the project"],
  ["\u202E\0 #", "Address review feedback"],
  ["🙂".repeat(100), "🙂".repeat(72)],
])("the subject %j contains no directive for GitHub or CI", (subject, expectedSubject) => {
  expect(buildCommitMessage(subject, [])).toBe(`${expectedSubject}\n\n`);
});
