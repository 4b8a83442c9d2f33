import { expect, test } from "vitest";
import { parseCommands } from "#/lib/domain/commands/parse.ts";

test.each([
  ["@tribunal fix", []],
  ["@tribunal could you fix this, please?", []],
  ["@tribunal fix it 🙏\r\n\r\nThanks.", []],
  ["@tribunal fix F-2, f5 and F-2", [2, 5]],
  ["@tribunal fix: F-2", [2]],
  ["@tribunal fix `F-2` and **F-3**", [2, 3]],
  ["@tribunal fix\nF-2", [2]],
  ["@tribunal fix F-2: use Math.round", [2]],
])("%j requests a fix of %j", (comment, findingNumbers) => {
  expect(parseCommands(comment, "tribunal")).toEqual([{ name: "fix", findings: findingNumbers }]);
});

test.each([
  "@tribunal fix the loop, please",
  "@tribunal fix `parseCart`",
  "@tribunal fix this: the loop ends early",
  "@tribunal fix it, but only F-2",
  "@tribunal fix - the name is wrong",
  "@tribunal fixed.",
])("%j does not request a fix of all findings", (comment) => {
  expect(parseCommands(comment, "tribunal")).toEqual([{ name: "question" }]);
});

test.each(["@tribunal fix F-2 but not F-3", "@tribunal fix F-2 by throwing"])(
  "%j requests a fix of F-2 only",
  (comment) => {
    expect(parseCommands(comment, "tribunal")).toEqual([{ name: "fix", findings: [2] }]);
  },
);
