import { expect, test } from "vitest";
import { parseCases } from "#/lib/cli/eval/read-cases.ts";
import { parsePolicy } from "#/lib/domain/policy/parse.ts";

test("characters introduced by pasting are reported as the cause of an error", () => {
  expect(parsePolicy("```yaml\ntrigger: auto\n```\n", "repository").problems).toEqual([
    { line: 1, message: expect.stringContaining("Markdown fence") },
  ]);
  expect(() => parseCases("a.yml", "expect: []\ntitle:\u00A0A\nfiles: {}\n")).toThrow(
    "line 2: a no-break space",
  );
});
