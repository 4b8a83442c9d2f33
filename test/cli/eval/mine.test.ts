import { expect, test } from "vitest";
import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { mineCases } from "#/lib/cli/eval/mine/mine-cases.ts";
import { parseCases } from "#/lib/cli/eval/read-cases.ts";
import { createRepository } from "#/test/support/git-repository.ts";
import { runTribunal } from "#/test/support/production.ts";

const MINING_OPTIONS = { grep: "^fix", limit: 20 };
const PLACEHOLDER_SHA = "a".repeat(40);

test("a fix is traced to the commit that introduced its lines, across a rename and a reindentation", async () => {
  const { dir, commitFiles, runGit } = createRepository({ "start.ts": "const zero = 1;\n" });
  const base = runGit("rev-parse", "HEAD");
  const buildSource = (taxRate, freeRate, indent = "") =>
    `// Tax rates for the shop.\nconst currency = "EUR";\n${indent}const rate = ${taxRate};\nconst free = ${freeRate};\n`;
  const head = commitFiles({ "tax.ts": buildSource(91, 1), "tax.test.ts": "check(1);\n" }, "Add tax");
  commitFiles({ "tax.ts": null, "rates.ts": buildSource(91, 1, "  ") }, "Rename");
  const firstFixSha = commitFiles({ "rates.ts": buildSource(19, 1, "  ") }, "fix: the rate's digits");
  const secondFixSha = commitFiles({ "rates.ts": buildSource(19, 0, "  ") }, "Fix the free rate");
  commitFiles({ "tax.test.ts": "check(2);\n" }, "Fix a test");
  commitFiles({ "start.ts": "const zero = 0;\n" }, "Fix a line of the root commit");

  const { cases, fixCount } = await mineCases(await openWorkingCopy(dir), MINING_OPTIONS);

  expect(fixCount).toBe(4);
  expect(cases).toMatchObject([
    {
      repo: dir,
      base,
      head,
      fixes: [secondFixSha, firstFixSha],
      defects: [
        { path: "tax.ts", start: 4, end: 4 },
        {
          path: "tax.ts",
          start: 3,
          end: 3,
          description: expect.stringMatching(/digits.*\+ {2}const rate = 19/s),
        },
      ],
    },
  ]);
  expect(parseCases("mined.jsonl", JSON.stringify(cases[0]))).toMatchObject([
    { kind: "commits", repo: dir, head },
  ]);
});

test("a mined case parses if its patch contains a Unicode replacement character", async () => {
  const { dir, commitFiles } = createRepository({ "README.md": "A shop.\n" });
  commitFiles({ "name.ts": 'const name = "caf\uFFFD";\n' }, "Add the name");
  commitFiles({ "name.ts": 'const name = "café";\n' }, "Fix the name");
  const { stdout } = await runTribunal(["mine"], { cwd: dir });
  expect(parseCases("mined.jsonl", stdout)).toHaveLength(1);
});

test("JSON lines may have a byte order mark, CRLF, blank lines and comments, and a directory is relative to the file", () => {
  const formatLine = (repo) =>
    JSON.stringify({ repo, base: PLACEHOLDER_SHA, head: PLACEHOLDER_SHA, defects: [] });
  const jsonLinesText = `\uFEFF${formatLine("../shop")}\r\n\r\n# Not a defect:\r\n// {}\r\n${formatLine("acme/shop")}\r\n`;
  expect(parseCases("/cases/mined.jsonl", jsonLinesText).map(({ repo }) => repo)).toEqual([
    "/shop",
    "acme/shop",
  ]);
});

test.for([
  [{ head: "main" }, "line 2: head: must be a full commit SHA"],
  [{ defects: undefined }, "line 2: defects: must list the defects"],
  [{ repo: "https://example.com/acme/shop" }, "line 2: repo: must be owner/name"],
  [{ repo: "acme/.." }, "line 2: repo: must be owner/name"],
])("a commit case with %j is rejected with its line number", ([overrides, expectedMessage]) => {
  const jsonLinesText = `\n${JSON.stringify({ repo: "acme/shop", base: PLACEHOLDER_SHA, head: PLACEHOLDER_SHA, defects: [], ...overrides })}`;
  expect(() => parseCases("mined.jsonl", jsonLinesText)).toThrow(expectedMessage);
});
