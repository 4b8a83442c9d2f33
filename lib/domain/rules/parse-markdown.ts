import { posix } from "node:path";
import { splitAtCodeSpans } from "#/lib/domain/markdown/find-code.ts";
import { type FrontMatter, parseFrontMatter, parseGlobList, parseScalar } from "./front-matter.ts";
import { markInvalid, markOmitted } from "./guidance.ts";
import type { ParsedRuleFile, Rule, RuleFile, RuleImport } from "./rule.ts";
import { buildScope, type RuleScope } from "./scope.ts";

type MarkdownDialect = {
  kind: Rule["kind"];
  syntax: RuleScope["syntax"];
  /** When the vendor applies a file that has no globs. */
  modeWithoutGlobs: "always" | "on_demand";
};

const DIALECT_BY_FORMAT = {
  markdown: { kind: "rule_file", syntax: "gitignore", modeWithoutGlobs: "always" },
  cursor: { kind: "rule_file", syntax: "gitignore", modeWithoutGlobs: "on_demand" },
  claude: { kind: "rule_file", syntax: "minimatch", modeWithoutGlobs: "always" },
  copilot: { kind: "rule_file", syntax: "minimatch", modeWithoutGlobs: "on_demand" },
  skill: { kind: "skill", syntax: "gitignore", modeWithoutGlobs: "on_demand" },
  contributing: { kind: "rule_file", syntax: "gitignore", modeWithoutGlobs: "on_demand" },
} satisfies Record<string, MarkdownDialect>;

export type MarkdownFormat = keyof typeof DIALECT_BY_FORMAT;

export function parseMarkdownRules(ruleFile: RuleFile, format: MarkdownFormat): ParsedRuleFile {
  const { path, file, directory, text } = ruleFile;
  const { kind, syntax, modeWithoutGlobs }: MarkdownDialect = DIALECT_BY_FORMAT[format];
  const emptyResult = { rules: [], imports: [], omittedGuidance: [] };
  const frontMatter = parseFrontMatter(text);
  if (!frontMatter)
    return {
      ...emptyResult,
      omittedGuidance: [markInvalid(path, 1, "the front matter has no closing --- line")],
    };

  const { fieldsByName, body } = frontMatter;
  if (body.trim() === "") return emptyResult;
  if (parseScalar(fieldsByName.get("excludeagent")).includes("code-review"))
    return { ...emptyResult, omittedGuidance: [markOmitted({ kind, id: path }, "disabled")] };

  const isAlwaysApplied = parseScalar(fieldsByName.get("alwaysapply")).toLowerCase() === "true";
  const globFields = isAlwaysApplied
    ? []
    : ["paths", "globs", "applyto"].flatMap((name) => fieldsByName.get(name) ?? []);
  const invalidField = globFields.find(({ value }) => parseGlobList(value) === null);
  if (invalidField)
    return {
      ...emptyResult,
      omittedGuidance: [markInvalid(path, invalidField.line, "the globs have an unclosed [ or {")],
    };

  // Copilot documents `applyTo: "*"` as every file.
  const globs = globFields
    .flatMap(({ value }) => parseGlobList(value) ?? [])
    .map((glob) => (glob === "*" ? "**" : glob));
  const scope = buildScope(directory, globs, syntax);
  if (!isAlwaysApplied && globs.length === 0 && modeWithoutGlobs === "on_demand") {
    const description = parseScalar(fieldsByName.get("description"));
    return {
      ...emptyResult,
      rules: [{ kind, id: file, file, text: body, scope, isOnDemand: true, description }],
    };
  }
  return {
    ...emptyResult,
    rules: [{ kind, id: path, file, text: body.trim(), scope }],
    imports: listImports(ruleFile, frontMatter, scope),
  };
}

/**
 * Lists the `@path` imports in `body` outside code. They are relative to the file, or for Cursor to the project's
 * `directory`.
 */
export function listImports(
  { path, file, directory }: RuleFile,
  { body, bodyLine }: Pick<FrontMatter, "body" | "bodyLine">,
  scope: RuleScope,
): RuleImport[] {
  const baseDirectories = [posix.dirname(file), posix.dirname(path), directory];
  let openFence: string | null = null;
  return body.split("\n").flatMap((line, index) => {
    const fence = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (fence && (openFence === null || fence.startsWith(openFence))) openFence = openFence ? null : fence;
    if (openFence || !line.includes("@")) return [];
    return splitAtCodeSpans(line)
      .flatMap(({ kind, text }) => (kind === "text" && text.match(/(?<=(?:^|\s)@)[^\s@]{1,300}/g)) || [])
      .map((token) => token.replace(/#.*/, "").replace(/[.,;:!?)*]+$/, ""))
      .map((importPath) => ({
        candidatePaths: /^[~/]/.test(importPath)
          ? [importPath]
          : baseDirectories.map((baseDirectory) => posix.join(baseDirectory, importPath)),
        line: bodyLine + index,
        isRequired: /\.mdc?$/i.test(importPath),
        scope,
      }));
  });
}
