import { expect, test } from "vitest";
import { runLocalReview } from "#/test/bench/harness/cli.ts";
import { listMissedHunks, loadPlainHunks } from "#/test/bench/harness/plain-diff.ts";
import { seedDefects } from "#/test/bench/harness/seeded-defects.ts";
import { loadNpmChange } from "#/test/support/npm-changes.ts";

test.for(["immer", "fastify", "zod", "rxjs"] as const)(
  "tribunal review reads a release of %s in full, and reports each finding at its line",
  async (packageName) => {
    const change = await loadNpmChange(packageName);
    const hunks = await loadPlainHunks(change);
    const defects = seedDefects(hunks, 6);

    const { code, stdout, calls } = await runLocalReview(change, defects);

    expect(listMissedHunks(hunks, calls)).toEqual([]);
    const { verdict, scope, findings } = JSON.parse(stdout);
    expect({ code, verdict, hunks: scope.hunks }).toEqual({
      code: 1,
      verdict: "NEEDS_CHANGES",
      hunks: hunks.length,
    });
    expect(findings).toHaveLength(defects.length);
    for (const { title, line } of defects) {
      const { path, side, number: lineNumber } = line;
      expect(findings).toContainEqual(expect.objectContaining({ title, path, side, line: lineNumber }));
    }
  },
);
