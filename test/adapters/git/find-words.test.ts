import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { buildWordPattern } from "#/lib/adapters/git/word-pattern.ts";
import { createCommitHistory } from "#/test/support/commit-history.ts";

const generatedWords = Array.from(
  { length: 20_000 },
  (_, index) => `w${hash("sha1", `${index}`).slice(0, 16)}`,
);

test("buildWordPattern matches only the given words", () => {
  const pattern = new RegExp(buildWordPattern(["add", "addTax", "addTip", "pay"]), "g");
  expect("ad add addT addTax addTaxes repay pay".match(pattern)).toEqual(["add", "addTax", "pay"]);
});

test("findWords returns exact matches when the words exceed the pattern size limit, for any file name", async () => {
  const [firstWord, secondWord] = generatedWords;
  const { base, repository } = createCommitHistory({
    "a\n1": `${firstWord}\n${firstWord}x\nw\n`,
    "b.ts": `\n${secondWord}(${firstWord});\n`,
  });
  const snapshot = repository.getSnapshot({ commit: base });
  const hitsByWord = await snapshot.findWords([...generatedWords, "w"]);

  const callHit = { path: "b.ts", line: 2, text: `${secondWord}(${firstWord});` };
  expect([...hitsByWord].filter(([, searchHits]) => searchHits.length > 0)).toEqual([
    [firstWord, [{ path: "a\n1", line: 1, text: firstWord }, callHit]],
    [secondWord, [callHit]],
    ["w", [{ path: "a\n1", line: 3, text: "w" }]],
  ]);
  expect(buildWordPattern(generatedWords).length).toBeLessThan(16_000);
});

test("findWords skips HTTP cassettes, but searches configuration files and code in a cassette directory", async () => {
  const paths = [
    "config.yaml",
    "tests/cassettes/load.py",
    "tests/cassettes/a/b.yaml",
    "spec/vcr_cassettes/c.yml",
  ];
  const { base, repository } = createCommitHistory(Object.fromEntries(paths.map((path) => [path, "rate\n"])));
  const hitsByWord = await repository.getSnapshot({ commit: base }).findWords(["rate"]);
  expect(hitsByWord.get("rate").map(({ path }) => path)).toEqual(paths.slice(0, 2));
});
