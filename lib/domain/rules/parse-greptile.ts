import { posix } from "node:path";
import * as z from "zod";
import { parseConfigDocument } from "./config-document.ts";
import { parseGlobList } from "./front-matter.ts";
import { markOmitted } from "./guidance.ts";
import type { ParsedRuleFile, Rule, RuleFile } from "./rule.ts";
import { buildScope, isInDirectory } from "./scope.ts";

const scopeSchema = z
  .union([z.array(z.string()), z.string().transform(parseGlobList).pipe(z.array(z.string()))])
  .nullish();

const ruleSchema = z.preprocess(
  (value) => (typeof value === "string" ? { rule: value } : value),
  z.object({
    id: z.string().trim().optional(),
    rule: z.string(),
    scope: scopeSchema,
    enabled: z.boolean().optional(),
  }),
);
const noteSchema = z.object({ content: z.string(), scope: scopeSchema });
const fileSchema = z.object({ path: z.string(), description: z.string().optional(), scope: scopeSchema });
const instructionsSchema = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join("\n"))]);

/** Reads `greptile.json`, `.greptile/config.json` or `.greptile/files.json`, without their filters and severities. */
export function parseGreptileRules({ path, file, directory, text }: RuleFile): ParsedRuleFile {
  const { readList, readValue, parseErrors } = parseConfigDocument(path, text);
  const buildRule = (name: string, ruleText: string, globs?: string[] | null): Rule => ({
    kind: "rule",
    id: `${path}#${name}`,
    file,
    text: ruleText.trim(),
    scope: buildScope(directory, globs ?? []),
  });
  const ruleEntries = [["rules"], ["customContext", "rules"]]
    .flatMap((keyPath) => readList(keyPath, ruleSchema, "an object with a rule field"))
    .map(({ item }, index) => ({
      rule: buildRule(item.id || `rule-${index + 1}`, item.rule, item.scope),
      isEnabled: item.enabled !== false,
    }));
  const notes = readList(["customContext", "other"], noteSchema, "an object with a content field").map(
    ({ item, index }) => buildRule(`other-${index + 1}`, item.content, item.scope),
  );
  const instructions = buildRule(
    "instructions",
    readValue(["instructions"], instructionsSchema, "a string") ?? "",
  );
  const imports = [["files"], ["customContext", "files"]]
    .flatMap((keyPath) => readList(keyPath, fileSchema, "an object with a path field"))
    .map(({ item, line }) => ({
      candidatePaths: [posix.join(directory, item.path), posix.normalize(item.path)],
      line,
      isRequired: true,
      scope: buildScope(directory, item.scope ?? []),
      // Schemas and source files are reference material, and are often large.
      isOnDemand: !/\.(mdc?|mdx|txt|rst)$/i.test(item.path),
      isReference: true,
      description: item.description,
    }));
  const disabledNames = readList(["disabledRules"], z.string(), "a string").map(({ item }) => item);
  return {
    rules: [instructions, ...ruleEntries.flatMap(({ rule, isEnabled }) => (isEnabled ? rule : [])), ...notes],
    imports,
    omittedGuidance: [
      ...parseErrors,
      ...ruleEntries.flatMap(({ rule, isEnabled }) => (isEnabled ? [] : markOmitted(rule, "disabled"))),
    ],
    disabledNames,
  };
}

/** Excludes from the scope of `rule` the directory of each of `configurations` that disables it. */
export function applyDisabledRules(
  rule: Rule,
  configurations: { directory: string; disabledNames: string[] }[],
): Rule {
  const excludedDirectories = configurations
    .filter(
      ({ directory, disabledNames }) =>
        isInDirectory(`${directory}/`, rule.scope.directory) &&
        disabledNames.some((name) => rule.id.endsWith(`.json#${name}`)),
    )
    .map(({ directory }) => directory);
  return excludedDirectories.length > 0 ? { ...rule, scope: { ...rule.scope, excludedDirectories } } : rule;
}
