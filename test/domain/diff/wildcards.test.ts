import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseAttributes } from "#/lib/domain/diff/attributes.ts";
import { createRepository } from "#/test/support/git-repository.ts";

const samplePaths = (segmentArbitrary, seed, pathCount) =>
  fc.sample(
    fc.array(segmentArbitrary, { minLength: 1, maxLength: 3 }).map((segments) => segments.join("/")),
    { seed, numRuns: pathCount },
  );
const createSegmentArbitrary = (...tokens) =>
  fc
    .array(fc.constantFrom(...tokens), { minLength: 1, maxLength: 3 })
    .map((selectedTokens) => selectedTokens.join(""));

test("any wildcard pattern matches the same paths as in git", async () => {
  const wildcardSegmentArbitrary = createSegmentArbitrary(
    "a",
    "b",
    ".b",
    "*",
    "*",
    "?",
    "[ab]",
    "[!a]",
    "[a-c]",
    "[[:digit:]]",
    "\\*",
    "(",
  );
  const patternSegmentArbitrary = fc.oneof(
    wildcardSegmentArbitrary.map((segmentText) => segmentText.replace(/\*{2,}/g, "*")),
    fc.constantFrom("**", "*", "a"),
  );
  const patterns = await samplePaths(patternSegmentArbitrary, 1, 200);
  const paths = [
    ...new Set(await samplePaths(createSegmentArbitrary("a", "a", "b", ".b", "1", "*", "("), 2, 150)),
  ];
  const files = { ".gitattributes": patterns.map((pattern, index) => `${pattern} p${index}\n`).join("") };
  const getAttribute = parseAttributes(new Map(Object.entries(files)));

  const actualMatches = paths.flatMap((path) =>
    patterns.flatMap((_, index) => (getAttribute(path, `p${index}`) ? `${path}: p${index}: set` : [])),
  );
  const gitOutput = createRepository(files).runGit("check-attr", "--all", "--", ...paths);
  expect(actualMatches.toSorted()).toEqual(gitOutput.split("\n").toSorted());
});
