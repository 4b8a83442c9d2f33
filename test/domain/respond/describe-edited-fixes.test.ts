import { expect, test } from "vitest";
import { describeEditedCommits } from "#/lib/domain/respond/describe-edited-fixes.ts";

const COMMIT_BODY = "\n\nIn answer to a comment";
const EDITOR_ATTRIBUTION = "\n\nEdited by colleague before it was pushed.";

const buildCommit = (line, spliceIndex = 1) => ({
  message: `Set the rate to 20${COMMIT_BODY}`,
  patches: [{ path: "src/tax.ts", kind: "edit", splices: [{ at: spliceIndex, remove: 1, insert: [line] }] }],
});

test.for([
  ["the same lines", buildCommit("20"), undefined, `Set the rate to 20${COMMIT_BODY}`],
  ["lines that only moved", buildCommit("20", 3), undefined, `Set the rate to 20${COMMIT_BODY}`],
  [
    "other lines",
    buildCommit("21"),
    undefined,
    `Address review feedback in tax.ts${COMMIT_BODY}${EDITOR_ATTRIBUTION}`,
  ],
  [
    "a user's subject",
    buildCommit("21"),
    "Set the rate to 21",
    `Set the rate to 21${COMMIT_BODY}${EDITOR_ATTRIBUTION}`,
  ],
  [
    "directives in the subject",
    buildCommit("21"),
    "Fixes #4\n[skip ci]",
    `Fixes 4 skip ci${COMMIT_BODY}${EDITOR_ATTRIBUTION}`,
  ],
])("the message of a commit with %s describes its content", ([, commit, subject, expected]) => {
  const subjects = subject ? [{ commit: 0, subject }] : [];
  expect(describeEditedCommits([buildCommit("20")], [commit], subjects, "colleague")[0].message).toBe(
    expected,
  );
});
