import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { renderFile } from "#/lib/domain/diff/render.ts";
import { buildNumberedLines, computeTestDiff, createDiffFixture } from "./changes.ts";

const renderTestDiff = async (oldFiles, newFiles) =>
  (await computeTestDiff(oldFiles, newFiles)).map(renderFile).join("\n");

test("numbers removed lines as in the base and all others as in the head", async () => {
  expect(await renderTestDiff({ a: "one\ntwo\nthree\n" }, { a: "zero\none\nthree\nfour" })).toBe(
    '=== "a" (modified)\n@@\n+1|zero\n2|one\n-old 2|two\n3|three\n+4|four\n\\ no final newline',
  );
});

test("the header shows renames, modes and symlinks", async () => {
  const { dir, base, writeFiles, commitFiles, diffCommits } = await createDiffFixture({
    old: buildNumberedLines(5),
  });
  writeFiles({ old: null, new: buildNumberedLines(5) });
  chmodSync(join(dir, "new"), 0o755);
  symlinkSync("new", join(dir, "link"));
  expect((await diffCommits(base, commitFiles({}))).map((file) => renderFile(file).split("\n")[0])).toEqual([
    '=== "link" (added, symlink)',
    '=== "new" (renamed from "old", mode 100644 file → 100755 executable)',
  ]);
});

test("line endings are stated once when they are uniform, and shown when they change", async () => {
  expect(await renderTestDiff({ a: "x\r\n" }, { a: "y\r\n" })).toBe(
    '=== "a" (modified, CRLF line ends)\n@@\n-old 1|x\n+1|y',
  );
  expect(await renderTestDiff({ a: "x\n" }, { a: "x\r\n" })).toContain("-old 1|x\n+1|x␍");
});

test("no name or content can forge a header or hide text", async () => {
  const forgedHeaders = ["\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029"]
    .map((lineTerminator) => `${lineTerminator}=== "x" (added)`)
    .join("");
  const text = await renderTestDiff({}, { [`a${forgedHeaders}.ts`]: `${forgedHeaders}\0\u202E\u{E0041}\n` });
  expect(text.split(/[\n\r\v\f\x85\u2028\u2029]/).filter((line) => line.startsWith("==="))).toHaveLength(1);
  expect(text).toContain("␀⟨U+202E⟩⟨U+E0041⟩");
});
