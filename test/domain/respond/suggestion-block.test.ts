import { expect, test } from "vitest";
import { extractSuggestionBlock } from "#/lib/domain/respond/suggestion-block.ts";

test.each([
  ["Like so:\r\n```suggestion\r\n\tone  \r\n\r\ntwo\r\n```\r\nThanks.", "\tone  \n\ntwo\n"],
  ["```suggestion\n```", ""],
  ["````suggestion\n```sh\nls\n```\n````", "```sh\nls\n```\n"],
  ["```suggestion\none\n`````", "one\n"],
  ["- Like so:\n  ```suggestion\n    one\n  ```", "  one\n"],
  ["```ts\nold\n```\n```suggestion\nnew\n```", "new\n"],
  ["```suggestion\none\n```\nor\n```suggestion\ntwo\n```", null],
  ["> ```suggestion\n> one\n> ```", null],
  ["Write one like this:\n````\n```suggestion\none\n```\n````", null],
  ["```suggestion\nnever closed", null],
])("%j suggests %j", (comment, text) => {
  expect(extractSuggestionBlock(comment)).toBe(text);
});
