import { expect, test } from "vitest";
import { getFixState } from "#/lib/workflows/iteration/fix-state.ts";
import { needsRecheckAfterPush } from "#/lib/workflows/iteration/track-findings.ts";
import { buildNumberedLines } from "#/test/domain/diff/changes.ts";
import { createCommitHistory } from "#/test/support/commit-history.ts";

const buildRouteFiles = (edits = {}) => ({ "route.ts": buildNumberedLines(40, edits) });
const FIX_EDITS = { 1: "guard" };

/** `edits` contains the third head's line replacements. Null simulates a force-push to the first head. */
test.for([
  ["a fix", "a force-push to the first head", "fixed", 2, null, "reverted"],
  ["a fix", "a revert commit", "fixed", 2, {}, "reverted"],
  ["a fix", "an edit elsewhere in its file", "fixed", 2, { ...FIX_EDITS, 35: "other" }, "intact"],
  ["a fix", "a move", "fixed", 2, { 2: "guard" }, "edited"],
  ["a fix", "its removal together with another edit", "fixed", 2, { 35: "other" }, "edited"],
  ["a withdrawal after a push", "a force-push to the first head", "withdrawn", 2, null, "edited"],
  ["a withdrawal after a push", "a revert commit", "withdrawn", 2, {}, "edited"],
  ["a withdrawal after only a reply", "a revert commit", "withdrawn", 1, {}, "intact"],
])(
  "getFixState returns the expected state for %s after %s",
  async ([, , status, closingIterationId, edits, expectedState]) => {
    const { base: firstHead, commitFiles, diffCommits, repository } = createCommitHistory(buildRouteFiles());
    const secondHead = commitFiles(buildRouteFiles(FIX_EDITS));
    const head = edits ? commitFiles(buildRouteFiles(edits)) : firstHead;
    const iterations = [firstHead, secondHead].map((sha, index) => ({
      id: index + 1,
      head: sha,
      status: "complete",
    }));
    const finding = {
      status,
      raisedIn: 1,
      locatedAt: secondHead,
      events: [{ kind: status, iterationId: closingIterationId }],
    };
    const diffSource = { repository, loadInterdiff: (earlierHead) => diffCommits(earlierHead, head) };

    const fixState = await getFixState(diffSource, finding, { head, iterations, isAuthorEdit: () => true });

    expect(fixState).toBe(expectedState);
    expect(needsRecheckAfterPush(finding, { fixState, hasCodeChanged: true })).toBe(
      expectedState === "edited",
    );
  },
);
