import { expect, test } from "vitest";
import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { findCommentAnchor } from "#/lib/domain/diff/anchor.ts";
import { loadPlainHunks } from "#/test/bench/harness/plain-diff.ts";
import { loadNpmChange } from "#/test/support/npm-changes.ts";

test.for([
  { name: "immer", hunkCount: 7 },
  { name: "zod", hunkCount: 88 },
  { name: "rxjs", hunkCount: 976 },
] as const)(
  "each hunk in a release of $name is anchored at the lines that git reports",
  async ({ name, hunkCount }) => {
    const change = await loadNpmChange(name);
    const [base, head] = (await change.runGit("rev-parse", change.base, change.head)).split("\n");
    const files = await (await openWorkingCopy(change.dir)).readDiff(base, { commit: head });
    const hunks = await loadPlainHunks(change);

    const lines = hunks.flatMap((hunk) => [hunk[0], hunk.at(-1)]);
    const anchors = lines.map(({ path, side, number: lineNumber }) =>
      findCommentAnchor(files, { path, side, start: lineNumber, end: lineNumber }),
    );

    expect(hunks).toHaveLength(hunkCount);
    expect(anchors).toEqual(
      lines.map(({ path, side, number: lineNumber }) => ({
        path,
        side: side === "base" ? "LEFT" : "RIGHT",
        line: lineNumber,
        startLine: null,
      })),
    );
  },
);
