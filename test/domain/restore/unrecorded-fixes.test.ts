import { expect, test } from "vitest";
import { formatSourceLine } from "#/lib/domain/respond/commit-message.ts";
import { listUnrecordedFixes } from "#/lib/domain/restore/unrecorded-fixes.ts";
import { buildOwnPullState } from "#/test/domain/respond/fixtures.ts";
import { APP_LOGIN, buildEffect } from "#/test/support/pull-conversation.ts";
import { HEAD } from "#/test/support/pull-state.ts";

const COMMENT_URL = "http://github.test/acme/shop/pull/1#issuecomment-101";
const FIX_COMMIT = {
  sha: HEAD,
  email: `1+${APP_LOGIN}@users.noreply.github.com`,
  message: `Raise the rate\n\n${formatSourceLine(COMMENT_URL)}`,
  isSignedByGitHub: true,
};

test.for([
  ["the App's commit for a pending comment is imported", {}, [], [HEAD]],
  ["an unsigned commit with the App's address is not imported", { isSignedByGitHub: false }, [], []],
  ["another user's signed commit is not imported", { email: "author@example.com" }, [], []],
  [
    "a commit for a comment whose URL only shares a prefix is not imported",
    { message: `${FIX_COMMIT.message}0` },
    [],
    [],
  ],
  ["a recorded commit is not imported", {}, [buildEffect("commits:2", { shas: [HEAD] })], []],
])("%s", ([, commitFields, effects, expectedShas]) => {
  const pullState = buildOwnPullState({
    snapshot: { commits: [{ ...FIX_COMMIT, ...commitFields }] },
    history: { effects },
  });
  expect(listUnrecordedFixes(pullState).map(({ sha }) => sha)).toEqual(expectedShas);
});
