import { expect, test } from "vitest";
import { computeCoverage } from "#/lib/domain/diff/coverage.ts";
import { computeDiffSinceBaseline } from "#/lib/engine/brief/incremental-diff.ts";
import { loadFiles } from "#/lib/engine/brief/load-files.ts";
import { countPushedLines } from "#/lib/engine/brief/push-size.ts";
import { createCommitHistory } from "#/test/support/commit-history.ts";

const SOURCE_TEXT = Array.from({ length: 300 }, (_, index) => `export const value${index} = true;\n`).join(
  "",
);
const EDITED_SOURCE_TEXT = `${SOURCE_TEXT}export const extra = true;\n`;

test.each([
  ["an edit of a covered file", "a.ts", "a.ts", [], 1],
  ["a rename of a covered file", "old.ts", "a.ts", [], 1],
  ["a rename from an unread path", "yarn.lock", "a.ts", [], 301],
  ["an edit of a file that is no longer ignored", "a.ts", "a.ts", ["a.ts"], 301],
])(
  "%s counts the lines that no review has covered",
  async (_name, oldPath, newPath, ignorePaths, expectedLineCount) => {
    const { base, commitFiles, repository } = createCommitHistory({ "README.md": "# Shop\n" });
    const reviewedTarget = { commit: commitFiles({ [oldPath]: SOURCE_TEXT }) };
    const pushedTarget = { commit: commitFiles({ [oldPath]: null, [newPath]: EDITED_SOURCE_TEXT }) };

    const incrementalDiff = await computeDiffSinceBaseline(
      (await loadFiles(repository, { base, target: pushedTarget }, [])).readableFiles,
      {
        head: reviewedTarget.commit,
        coverage: computeCoverage(
          (await loadFiles(repository, { base, target: reviewedTarget }, ignorePaths)).readableFiles,
        ),
        interdiff: await repository.readDiff(reviewedTarget.commit, pushedTarget),
        hasSameBase: true,
      },
    );
    expect(countPushedLines(incrementalDiff)).toBe(expectedLineCount);
  },
);
