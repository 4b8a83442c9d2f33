import { expect, test } from "vitest";
import { parsePolicy } from "#/lib/domain/policy/parse.ts";

const nestedAliases = Array.from(
  { length: 30 },
  (_, index) => `a${index + 1}: &a${index + 1} [${`*a${index}, `.repeat(9)}]\n`,
);

test.for([
  ["size", `# ${"x".repeat(64_000)}`, /over 64000 characters/],
  ["alias expansion", `a0: &a0 [x]\n${nestedAliases.join("")}`, /alias count/],
  ["an alias of itself", "ignore_paths: &a [*a]", /must be a string, not a list/],
  ["nesting", `ignore_paths: ${"[".repeat(20_000)}${"]".repeat(20_000)}`, /nested too deeply/],
  ["a list's length", `ignore_paths: [${"a, ".repeat(501)}]`, /at most 500 values/],
  ["a glob's length", `ignore_paths: ${"a".repeat(501)}`, /at most 500 characters/],
  ["a glob's braces", `ignore_paths: "${"{a,b}".repeat(99)}"`, /expand to more than 100 globs/],
])("a policy over the limit on %s is rejected with the cause", ([, policyYaml, causePattern]) => {
  expect(parsePolicy(policyYaml, "repository").problems).toEqual([
    { line: expect.any(Number), message: expect.stringMatching(causePattern) },
  ]);
});
