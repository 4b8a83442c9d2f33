// Reviews a real change with an installed CLI, for .ci/check-installs: node check-cli.ts PROGRAM
import assert from "node:assert/strict";
import { runLocalReview } from "#/test/bench/harness/cli.ts";
import { loadPlainHunks } from "#/test/bench/harness/plain-diff.ts";
import { seedDefects } from "#/test/bench/harness/seeded-defects.ts";
import { loadNpmChange } from "#/test/support/npm-changes.ts";

const immerChange = await loadNpmChange("immer");
const [defect] = seedDefects(
  (await loadPlainHunks(immerChange)).filter(([line]) => line?.path.endsWith(".ts")),
  1,
);
assert(defect);
// A suggestion is committable only if it parses, which requires the worker and the grammars.
const finding = { suggestion: `${defect.line.text} // Fixed.` };

const { code, stdout, stderr } = await runLocalReview(immerChange, [{ ...defect, finding }], process.argv[2]);
assert.equal(code, 1, stderr);
const [{ title, committable }] = JSON.parse(stdout).findings;
assert.deepEqual({ title, committable }, { title: defect.title, committable: true });
