import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { createRuleFileLocator } from "#/lib/domain/rules/locate.ts";
import { parseRuleFile } from "#/lib/domain/rules/parse-rule-file.ts";
import { createScopeMatcher } from "#/lib/domain/rules/scope.ts";

const CHANGED_PATHS = ["a.ts", "src/b.ts", "src/c.tsx", "src/db/d.sql", "web/e.ts", "web/src/f.py"];

function parseTestFile(path: string, text: string) {
  const { format, directory } = createRuleFileLocator(DEFAULT_POLICY)(path);
  return parseRuleFile({ path, file: path, directory, text }, format);
}

/** Returns, for each rule in the file, the `CHANGED_PATHS` that it matches. */
function listMatchedPathsPerRule(path: string, text: string) {
  const { rules, omittedGuidance } = parseTestFile(path, text);
  expect(omittedGuidance).toEqual([]);
  return rules
    .filter((rule) => rule.text !== "")
    .map(({ scope, isOnDemand }) =>
      isOnDemand ? "on demand" : CHANGED_PATHS.filter(createScopeMatcher(scope)).join(" "),
    );
}

const ALL_PATHS = CHANGED_PATHS.join(" ");
const CURSOR_PATH = ".cursor/rules/a.mdc";
const COPILOT_PATH = ".github/instructions/a.instructions.md";
const CLAUDE_PATH = ".claude/rules/api/a.md";

test.each([
  [
    CURSOR_PATH,
    "description: Use when: styling\nglobs: *.tsx,*.sql\nalwaysApply: false",
    "src/c.tsx src/db/d.sql",
  ],
  [CURSOR_PATH, 'globs: ["src/**/*.{ts, tsx}", "*.py"] # comment', "src/b.ts src/c.tsx web/src/f.py"],
  [CURSOR_PATH, "globs: [\n  'src/*.{ts}',\n  **/*.sql\n]", "src/b.ts src/db/d.sql"],
  [CURSOR_PATH, "globs:\n- **/*.@(sql|py)\n- '!web/**'", "src/db/d.sql"],
  [CURSOR_PATH, "globs: *.sql *.py", "src/db/d.sql web/src/f.py"],
  [CURSOR_PATH, "globs: *.sql\nalwaysApply: True", ALL_PATHS],
  [CURSOR_PATH, "description: Releases\nglobs:\nalwaysApply: false", "on demand"],
  [CURSOR_PATH, "globs: []", "on demand"],
  [`web/${CURSOR_PATH}`, "alwaysApply: true", "web/e.ts web/src/f.py"],
  [`web/${CURSOR_PATH}`, "globs: src/**", "web/src/f.py"],
  [`web/${CURSOR_PATH}`, "globs: web/*.ts", "web/e.ts"],
  [COPILOT_PATH, 'applyTo: "**/*.tsx,src/db/**"', "src/c.tsx src/db/d.sql"],
  [COPILOT_PATH, "applyTo: '*'\nexcludeAgent: coding-agent", ALL_PATHS],
  [COPILOT_PATH, "applyTo: '*.ts'", "a.ts"],
  [COPILOT_PATH, "description: Migrations", "on demand"],
  [CLAUDE_PATH, 'paths:\n  - "src/*"\n  - ./web/src/', "src/b.ts src/c.tsx web/src/f.py"],
  [CLAUDE_PATH, "title: General\nmetadata:\n  paths: none", ALL_PATHS],
  [".claude/skills/a/SKILL.md", "description: How we write TypeScript", "on demand"],
  [".agents/skills/a/SKILL.md", "paths: *.sql", "src/db/d.sql"],
])("%s with the front matter %j applies to %s", (path, frontMatter, expected) => {
  const text = `---\n${frontMatter}\n---\nText.\n`;
  expect(listMatchedPathsPerRule(path, text)).toEqual([expected]);
  expect(listMatchedPathsPerRule(path, `\r\n${text.replaceAll("\n", " \r\n")}`)).toEqual([expected]);
});

test.each([
  ["GEMINI.md", ALL_PATHS],
  [".claude/CLAUDE.md", ALL_PATHS],
  [".github/copilot-instructions.md", ALL_PATHS],
  [".cursorrules", ALL_PATHS],
  ["docs/AGENTS.md", ""],
  ["src/db/.cursor/BUGBOT.md", "src/db/d.sql"],
  ["web/.greptile/rules.md", "web/e.ts web/src/f.py"],
  [".claude/rules/review.md", ALL_PATHS],
  [".github/CONTRIBUTING.md", "on demand"],
])("%s applies to %j", (path, expected) => {
  expect(listMatchedPathsPerRule(path, "---\nA horizontal rule is not front matter.")).toEqual([expected]);
});

test("CodeRabbit's path instructions use minimatch globs, and its filters are not read", () => {
  const text = `reviews:
  path_filters: ["!src/**"]
  path_instructions:
    - { path: "src/*", instructions: One. }
    - path: **/*.py
      instructions: Two.
    - path: "{a.ts,src/db/**}"
      instructions: [Three.]
    - { path: "!**/*.ts", instructions: Four. }
`;
  expect(listMatchedPathsPerRule(".coderabbit.yaml", text)).toEqual([
    "src/b.ts src/c.tsx",
    "web/src/f.py",
    "a.ts src/db/d.sql",
    "src/c.tsx src/db/d.sql web/src/f.py",
  ]);
});

test("Greptile's rules are read from JSON with comments, without their severity", () => {
  const text = `{
\t// See https://example.com
\t"instructions": "See https://example.com",
\t"rules": [{ "id": "sql", "rule": "One.", "scope": ["**/*.sql"], "severity": "low" },],
\t"customContext": { "rules": ["Two."], "other": [{ "content": "Three.", "scope": "web/*.ts, a.ts" }] }
}`;
  expect(listMatchedPathsPerRule("greptile.json", text)).toEqual([
    ALL_PATHS,
    "src/db/d.sql",
    ALL_PATHS,
    "a.ts web/e.ts",
  ]);
  expect(parseTestFile("greptile.json", text).rules.map(({ id, severity }) => [id, severity])).toEqual(
    ["instructions", "sql", "rule-2", "other-1"].map((name) => [`greptile.json#${name}`, undefined]),
  );
});

describe("a rule is omitted with a reason and a line", () => {
  test.each([
    [CURSOR_PATH, "---\nglobs: *.ts\nText.", "invalid", 1],
    [CURSOR_PATH, '---\ndescription: A\nglobs: ["*.ts"\n---\nText.', "invalid", 3],
    [CURSOR_PATH, "-\0-\0-\0", "invalid", 1],
    [COPILOT_PATH, '---\napplyTo: "**"\nexcludeAgent: ["code-review"]\n---\nText.', "disabled", undefined],
    [".coderabbit.yaml", "reviews:\n  path_instructions:\n\t- path: a", "invalid", 3],
    [".coderabbit.yaml", "reviews:\n  path_instructions:\n    - path: a\n", "invalid", 3],
    [".coderabbit.yaml", "reviews:\n  path_instructions: Be strict.", "invalid", 2],
    [".coderabbit.yaml", "language: en\nreviews: *missing", "invalid", 2],
    [".coderabbit.yaml", "Be strict.", "invalid", 1],
    ["greptile.json", '{\n"strictness": 2\n"rules": []\n}', "invalid", 2],
    [".greptile/config.json", '{ "rules": [{ "rule": "A", "enabled": false }] }', "disabled", undefined],
  ])("%s: %j", (path, text, reason, line) => {
    const { rules, omittedGuidance } = parseTestFile(path, text);
    expect(rules.filter((rule) => rule.text)).toEqual([]);
    expect(omittedGuidance.map((omittedRule) => [omittedRule.reason, omittedRule.line])).toEqual([
      [reason, line],
    ]);
  });
});

test("a Markdown fence around a file is reported as the cause of the error", () => {
  expect(
    parseTestFile("greptile.json", '```json\n{ "rules": [] }\n```\n').omittedGuidance[0].detail,
  ).toContain("Markdown fence");
});

test("an invalid item does not discard the other items of its file", () => {
  const { rules, omittedGuidance } = parseTestFile(
    ".coderabbit.yml",
    "reviews:\n  path_instructions:\n  - 1\n  - { path: a, instructions: A }",
  );
  expect([rules.length, omittedGuidance[0].line]).toEqual([1, 3]);
});

test("an @path is an import only outside code", () => {
  const text = "See @docs/a.md, `@b.md` and me@c.md.\n```\n@d.md\n```\n~~~\n@e.md\n~~~\n@../f.md#part @team";
  expect(
    parseTestFile("src/CLAUDE.md", text).imports.map(({ candidatePaths, line, isRequired }) => [
      candidatePaths[0],
      line,
      isRequired,
    ]),
  ).toEqual([
    ["src/docs/a.md", 1, true],
    ["f.md", 8, true],
    ["src/team", 8, false],
  ]);
});

test.each([
  [["docs/standards/*.md"], "docs/standards/a.md", ""],
  [["docs/standards/*.md"], "web/docs/standards/a.md", "web"],
  [["**/*.rules.md"], "web/src/a.rules.md", "web/src"],
  [["./style.md"], "web/STYLE.md", "web"],
  [["/STYLE.md"], "web/STYLE.md", undefined],
  [["rules/*.md", "!draft.md"], "rules/draft.md", undefined],
])("with guideline_files %j, %s applies to the directory %j", (globs, path, directory) => {
  expect(createRuleFileLocator({ ...DEFAULT_POLICY, guideline_files: globs })(path)?.directory).toBe(
    directory,
  );
});

test("parsers and scope matchers do not throw on arbitrary text", async () => {
  const fragments = [
    "---\n",
    "globs: ",
    "reviews:\n  path_instructions:\n  - path: ",
    "\n    instructions: a",
    '{"rules":',
    ..."[]{}\"',*!&@\\/(|)-: \na",
  ];
  const textArbitrary = fc
    .array(fc.constantFrom(...fragments), { maxLength: 14 })
    .map((selectedFragments) => selectedFragments.join(""));
  const property = fc.property(textArbitrary, (text) => {
    for (const path of [CURSOR_PATH, ".coderabbit.yaml", "greptile.json"]) {
      for (const { scope } of parseTestFile(path, path === CURSOR_PATH ? `---\nglobs: ${text}\n---\nA` : text)
        .rules)
        expect(createScopeMatcher(scope)("src/a.ts")).toBeTypeOf("boolean");
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
