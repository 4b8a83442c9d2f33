import { expect, test } from "vitest";
import { describeError, isIssueInField } from "#/components/forms/issues.ts";
import { parseTags } from "#/components/forms/parse-tags.ts";

test.each([
  ["", [], true],
  ["src/**", ["src/**"], false],
  ["src/** lib/**", ["src/**", "lib/**"], false],
  ["src/, lib/ ", ["src/", "lib/"], true],
  ["a,a", ["a"], false],
  ["lib/{a,b}/, src", ["lib/{a,b}/", "src"], false],
  ["lib/{a,", ["lib/{a,"], false],
  ['"User Guide/" docs', ["User Guide/", "docs"], false],
  ['"User ', ["User"], false],
])("the tag text %j is parsed as %j", (text, expectedTags, isComplete) => {
  expect(parseTags(text)).toEqual({ tags: expectedTags, isComplete });
});

test("a label keeps its spaces", () => {
  expect(parseTags("do not merge, on hold ", true)).toEqual({
    tags: ["do not merge", "on hold"],
    isComplete: false,
  });
});

test.each([
  ["action.wordings.0.title", "must not be empty", "Title must not be empty."],
  ["paths.2", "contains a backslash", "Paths contains a backslash."],
  ["values.merge_label", "is locked", "Merge label is locked."],
  ["apiKey", "The key was refused.", "Api key: The key was refused."],
])("an issue at %s is described without its path", (field, message, expected) => {
  expect(describeError({ message: `${field}: ${message}`, data: { issues: [{ field, message }] } })).toBe(
    expected,
  );
});

test.each([
  ["rules.1", true],
  ["rules.1.id", true],
  ["rules.10.id", false],
])("isIssueInField for the issue path %s and the field rules.1 returns %s", (field, expected) => {
  expect(isIssueInField({ field, message: "" }, "rules.1")).toBe(expected);
});
