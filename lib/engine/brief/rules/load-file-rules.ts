import type { GitSnapshot } from "#/lib/adapters/git/snapshot.ts";
import { type Guidance, markOmitted } from "#/lib/domain/rules/guidance.ts";
import type { RuleFileLocation, RuleFilePolicy } from "#/lib/domain/rules/locate.ts";
import { applyDisabledRules } from "#/lib/domain/rules/parse-greptile.ts";
import { parseImportedFile, parseRuleFile } from "#/lib/domain/rules/parse-rule-file.ts";
import type { ParsedRuleFile, Rule, RuleImport } from "#/lib/domain/rules/rule.ts";
import { createScopeMatcher } from "#/lib/domain/rules/scope.ts";
import { findRuleFiles } from "./find-rule-files.ts";
import { openRuleTree, type RuleTree } from "./rule-tree.ts";

/** `importedFileCount` is the limit per rule file, including omitted imports. */
const IMPORT_LIMITS = { importDepth: 5, importedFileCount: 50 };

/** Reads the rules of the files in `snapshot` that can apply to `changedPaths`, in descending priority. */
export async function loadFileRules(
  snapshot: GitSnapshot,
  changedPaths: string[],
  policy: RuleFilePolicy,
): Promise<{ rules: Rule[]; omittedGuidance: Guidance[] }> {
  const tree = await openRuleTree(snapshot);
  const { locations, omittedGuidance } = await findRuleFiles(tree, changedPaths, policy);
  const files = await Promise.all(
    locations.map(async (location) => ({
      ...location,
      ...(await loadRuleFile(tree, location, changedPaths)),
    })),
  );
  const configurations = files.flatMap(({ directory, disabledNames }) =>
    disabledNames ? { directory, disabledNames } : [],
  );
  return {
    rules: files.flatMap(({ rules }) => rules).map((rule) => applyDisabledRules(rule, configurations)),
    omittedGuidance: [...files.flatMap((file) => file.omittedGuidance), ...omittedGuidance],
  };
}

/** Loads the rules of the file at `path` and of the files that it imports, in breadth-first order. */
async function loadRuleFile(
  tree: RuleTree,
  { path, directory, format }: RuleFileLocation,
  changedPaths: string[],
): Promise<Omit<ParsedRuleFile, "imports">> {
  const readResult = await tree.readFile(path);
  if ("failure" in readResult)
    return { rules: [], omittedGuidance: [markOmitted({ kind: "rule_file", id: path }, readResult.failure)] };

  const { imports, ...loadedRules } = parseRuleFile({ ...readResult, path, directory }, format);
  const visitedFiles = new Set([readResult.file]);
  const queue = imports.map((reference) => ({ reference, importer: path, depth: 1 }));
  let omittedCount = 0;
  for (const { reference, importer, depth } of queue) {
    if (!changedPaths.some(createScopeMatcher(reference.scope))) continue;
    const omitImport = (reason: NonNullable<Guidance["reason"]>): void => {
      omittedCount += 1;
      const omissionDetails = { line: reference.line, detail: reference.candidatePaths[0] };
      loadedRules.omittedGuidance.push(
        markOmitted({ kind: "rule_file", id: importer }, reason, omissionDetails),
      );
    };
    const importResult = await readImport(tree, reference);
    const isIgnored =
      "failure" in importResult
        ? !reference.isRequired && importResult.failure !== "too_large"
        : visitedFiles.has(importResult.file);
    if (isIgnored) continue;
    if (visitedFiles.size + omittedCount > IMPORT_LIMITS.importedFileCount) {
      omitImport("too_many_files");
      break;
    }
    if ("failure" in importResult) omitImport(importResult.failure);
    else if (depth > IMPORT_LIMITS.importDepth) omitImport("too_deep");
    else {
      visitedFiles.add(importResult.file);
      const parsedFile = parseImportedFile(
        { ...importResult, path: importResult.file, directory },
        reference,
      );
      loadedRules.rules.push(...parsedFile.rules);
      loadedRules.omittedGuidance.push(...parsedFile.omittedGuidance);
      for (const nestedImport of parsedFile.imports)
        queue.push({ reference: nestedImport, importer: importResult.file, depth: depth + 1 });
    }
  }
  return loadedRules;
}

async function readImport(tree: RuleTree, { candidatePaths }: RuleImport): ReturnType<RuleTree["readFile"]> {
  const readResults = await Promise.all([...new Set(candidatePaths)].map(tree.readFile));
  return readResults.find((readResult) => "file" in readResult) ?? readResults[0] ?? { failure: "not_found" };
}
