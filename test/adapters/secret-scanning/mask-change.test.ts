import { expect, test } from "vitest";
import { maskFileChanges } from "#/lib/adapters/secret-scanning/mask-change.ts";
import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import { buildPemBody, buildPemMarker, githubToken } from "./fakes.ts";

function buildFileChanges(...signedLines) {
  const nextLineNumbers = { old: 10, new: 20 };
  const lines = signedLines.map(([sign, text]) => ({
    kind: { "+": "added", "-": "removed", " ": "context" }[sign],
    text,
    oldNumber: sign === "+" ? null : nextLineNumbers.old++,
    newNumber: sign === "-" ? null : nextLineNumbers.new++,
  }));
  const hunk = {
    oldStart: 10,
    oldLineCount: nextLineNumbers.old - 10,
    newStart: 20,
    newLineCount: nextLineNumbers.new - 20,
    lines,
  };
  return [{ path: "app.env", oldPath: "app.env", status: "modified", isBinary: false, hunks: [hunk] }];
}

test("maskFileChanges masks lines of every kind, keeps line numbers and does not mutate its input", async () => {
  const buildChangeWithSecret = (secret) =>
    buildFileChanges([" ", `A=${secret}\r`], ["-", `B=${secret}`], ["+", ""], ["+", `C=${secret}`]);
  const files = buildChangeWithSecret(githubToken);
  expect(await maskFileChanges(files)).toEqual(buildChangeWithSecret(SECRET_MASK));
  expect(files).toEqual(buildChangeWithSecret(githubToken));
});

test("maskFileChanges masks both keys when one replaces another", async () => {
  const buildKeyReplacement = (oldLines, newLines) =>
    buildFileChanges(...oldLines.map((line) => ["-", line]), ...newLines.map((line) => ["+", line]), [
      " ",
      buildPemMarker("END"),
    ]);
  const files = buildKeyReplacement(
    buildPemBody({ seed: "old", lastLine: "abcd" }),
    buildPemBody({ seed: "new", lastLine: "efgh" }),
  );
  expect(await maskFileChanges(files)).toEqual(
    buildKeyReplacement(Array(4).fill(SECRET_MASK), Array(4).fill(SECRET_MASK)),
  );
});

test("a public key's marker in one hunk does not unmask a private key in the next", async () => {
  const buildHunks = (lines) => [
    ...buildFileChanges(["+", "-----BEGIN PUBLIC KEY-----"])[0].hunks,
    ...buildFileChanges(...lines.map((line) => ["+", line]))[0].hunks,
  ];
  const keyLines = buildPemBody({ seed: "new", lastLine: "efgh" }).slice(0, 3);
  const [{ hunks }] = await maskFileChanges([{ hunks: buildHunks(keyLines) }]);
  expect(hunks).toEqual(buildHunks(Array(3).fill(SECRET_MASK)));
});
