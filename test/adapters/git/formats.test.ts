import { chmodSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findCommentAnchor } from "#/lib/domain/diff/anchor.ts";
import { diffTexts } from "#/lib/domain/diff/diff-texts.ts";
import { renderNotebook } from "#/lib/domain/diff/notebook.ts";
import { renderFile } from "#/lib/domain/diff/render.ts";
import {
  buildNumberedLines,
  computeTestDiff,
  createDiffFixture,
  generateEdgeCaseChange,
  listChangedLines,
} from "#/test/domain/diff/changes.ts";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";
import { createCommitHistory } from "#/test/support/commit-history.ts";
import { buildLfsPointer, buildNotebook, encodeUtf16 } from "#/test/support/file-formats.ts";

test.each([
  ["little-endian", encodeUtf16],
  ["big-endian", (text: string) => encodeUtf16(text).swap16()],
])("%s UTF-16 is shown as text with its own line numbers, and has no anchor", async (_, encodeText) => {
  const buildScript = (command: string) => encodeText(`# 上 größe\r\n${command}\r\n`);
  const { base, commitFiles, diffCommits, repository } = createCommitHistory({
    "a.ps1": buildScript("Get-Item"),
  });
  const head = commitFiles({ "a.ps1": buildScript("Remove-Item"), "a.reg": encodeText("[HKEY]\r\n") });
  const files = await diffCommits(base, head);

  expect(renderFile(files[0])).toBe(
    '=== "a.ps1" (modified, decoded from UTF-16, CRLF line ends)\n@@\n1|# 上 größe\n-old 2|Get-Item\n+2|Remove-Item',
  );
  expect(listChangedLines([files[1]])).toEqual(["+[HKEY]\r"]);
  expect(await repository.getSnapshot({ commit: head }).readFile("a.ps1")).toBe(
    "# 上 größe\r\nRemove-Item\r\n",
  );
  expect(findCommentAnchor(files, { path: "a.ps1", side: "head", start: 2, end: 2 })).toBeNull();
});

test("a file with invalid text encoding is flagged, and keeps the diff of its bytes", async () => {
  const files = await computeTestDiff(
    { "README.md": "a\n" },
    {
      "appended.ps1": Buffer.concat([encodeUtf16("a\r\n"), Buffer.from("Remove-Item x")]),
      "latin.ts": Buffer.from("// café\n", "latin1"),
      "literal.ts": "// \uFFFD\n",
      "sound.mp3": Buffer.from([0xff, 0xfe, 0, 0, 1, 2, 0, 0]),
    },
  );
  expect(files.map(({ conversion, isBinary }) => conversion ?? isBinary)).toEqual([
    "invalid_text",
    "invalid_text",
    false,
    true,
  ]);
  expect(renderFile(files[0])).toMatch(/not valid UTF-8 or UTF-16 text.*Remove-Item x/s);
});

test("a notebook diff shows a changed cell at its file line number, and omits plot data", async () => {
  const newText = buildNotebook('rate = 2\nprint("total")', [7, 8, 9, 10, 11, 12]);
  const { brief } = await loadBrief({
    baseFiles: { "plot.ipynb": buildNotebook('rate = 1\nprint("total")', [1, 2, 3, 4, 5, 6]) },
    headFiles: { "plot.ipynb": newText },
  });
  expect(brief.parts.join()).toContain('-old 6|rate = 1\n+6|rate = 2\n7|print("total")\n');
  expect(newText.split("\n")[5]).toContain("rate = 2");
  expect(brief.parts.join().length).toBeLessThan(1_000);
});

test.each([
  ["as Jupyter saves it", (json: string) => json, 7],
  ["with CRLF and a byte order mark", (json: string) => `\uFEFF${json.replaceAll("\n", "\r\n")}`, 7],
  ["with a merge conflict", (json: string) => `<<<<<<< HEAD\n${json}`, 8],
  ["on one line", (json: string) => JSON.stringify(JSON.parse(json)), 1],
])("a password in a notebook %s is masked and reported", async (_, serializeNotebook, line) => {
  const password = ["q7Zr", "81xKp", "T4vw"].join("");
  const { brief, maskedRepository } = await loadBrief({
    headFiles: {
      "load.ipynb": serializeNotebook(buildNotebook(`import db\ndb_password = "${password}"\ndb.open()`)),
    },
  });
  expect(brief.parts.join()).toContain('db_password = "[masked secret]"');
  expect(JSON.stringify([brief, await maskedRepository.head.readFile("load.ipynb")])).not.toContain(password);
  expect(brief.evidence).toMatchObject([{ location: { path: "load.ipynb", start: line } }]);
});

test.each([
  [
    "an array element without a trailing newline keeps its quotes",
    '"# note",\n"check()"',
    '"# note",\ncheck()',
  ],
  ["a line feed inside a string adds no line", '"source": "a\\nb(\\"c\\")"', '"source": "a␊b("c")"'],
  [
    "a multiline image keeps the line count",
    '"image/svg+xml": [\n"<svg>\\n",\n"</svg>"\n],\n1',
    '"image/svg+xml": [image not shown]\n\n\n,\n1',
  ],
  ["text under an image key is shown", '"image/png": "run(1)"', '"image/png": "run(1)"'],
  ["an invalid string is shown unchanged", '"a\\x" "b\\""', '"a\\x" "b\\""'],
])("in a notebook, %s", (_, json, expected) => {
  expect(renderNotebook(json)).toBe(expected);
});

test("hunks of converted text reproduce the new text, also above the edit limit", async () => {
  const { textPairsByPath } = await generateEdgeCaseChange(2, 60);
  const fullRewritePair = {
    oldText: buildNumberedLines(1_600),
    newText: buildNumberedLines(1_600).toUpperCase(),
  };
  for (const { oldText, newText } of [...textPairsByPath.values(), fullRewritePair]) {
    const lines = oldText.match(/[^\n]*\n|[^\n]+/g) ?? [];
    for (const hunk of diffTexts(oldText, newText).toReversed()) {
      const newLines = hunk.lines.filter(({ kind }) => kind !== "removed");
      const texts = newLines.map(({ text, hasNoFinalNewline }) => (hasNoFinalNewline ? text : `${text}\n`));
      lines.splice(hunk.oldStart - Number(hunk.oldLineCount > 0), hunk.oldLineCount, ...texts);
      expect(newLines.map(({ newNumber }) => newNumber)).toEqual(
        texts.map((_, index) => hunk.newStart + index),
      );
    }
    expect(lines.join("")).toBe(newText);
  }
});

test("in a working tree, an LFS file is compared by its pointer, so a new mtime does not count as a change", async () => {
  const contentsByPath = {
    "pay.dll": Buffer.from([0, 1, 2]),
    "*.csv": "a,b\n".repeat(300_000),
    "tool.bin": "tool",
  };
  const pointerEntries = Object.entries(contentsByPath).map(([path, content]) => [
    path,
    buildLfsPointer(content),
  ]);
  const { base, dir, repository, writeFiles } = await createDiffFixture({
    ...Object.fromEntries(pointerEntries),
    "a.csv": "a\n",
  });
  writeFiles(contentsByPath);
  utimesSync(join(dir, "pay.dll"), 1, 1);
  expect(await repository.readDiff(base, "worktree")).toEqual([]);
  expect(await repository.listUnstagedFiles()).toEqual([]);

  writeFiles({ "pay.dll": "new", "a.csv": "b\n" });
  chmodSync(join(dir, "tool.bin"), 0o755);
  const files = await repository.readDiff(base, "worktree");
  expect(files.map(({ path }) => path)).toEqual(["a.csv", "pay.dll", "tool.bin"]);
  expect(listChangedLines(files)).toContain(`+${buildLfsPointer("new").split("\n")[1]}`);
  expect(await repository.listUnstagedFiles()).toEqual(["a.csv", "pay.dll", "tool.bin"]);
});
