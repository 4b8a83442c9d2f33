import { createExactMatcher, createPathMatcher } from "#/lib/domain/policy/globs.ts";

/** The files under `directory` that match `globs`, which are relative to it. Empty `globs` match every file. */
export type RuleScope = {
  directory: string;
  globs: string[];
  /**
   * In `gitignore` syntax, `*.ts` matches at any depth and a directory matches its contents. `minimatch` syntax does
   * neither.
   */
  syntax: "gitignore" | "minimatch";
  excludedDirectories?: string[];
};

export function buildScope(
  directory: string,
  globs: string[] = [],
  syntax: RuleScope["syntax"] = "gitignore",
): RuleScope {
  const normalizedGlobs = globs.map((glob) => normalizeGlob(glob, directory));
  const scopeGlobs = normalizedGlobs[0]?.startsWith("!") ? ["**", ...normalizedGlobs] : normalizedGlobs;
  return {
    directory,
    globs: syntax === "minimatch" ? scopeGlobs.map((glob) => glob.replace(/^(!?)\//, "$1")) : scopeGlobs,
    syntax,
  };
}

/**
 * Converts `glob` from another tool's syntax to the policy's, and makes a root-relative `glob` relative to `directory`.
 */
function normalizeGlob(glob: string, directory: string): string {
  const negation = glob.startsWith("!") ? "!" : "";
  const pattern = glob
    .slice(negation.length)
    .replace(/\\(?=[\w*])/g, "/")
    .replace(/^\.\//, "/")
    .replace(/[@+]?\(([\w.|-]{1,200})\)/g, (group, alternatives: string) =>
      alternatives.includes("|") ? `{${alternatives.replaceAll("|", ",")}}` : group,
    )
    .replace(/\{([\w.-]{1,200})\}/g, "$1")
    .replace(/, +/g, ",")
    .replace(/\/$/, "/**");
  const isRootRelative = directory !== "" && pattern.startsWith(`${directory}/`);
  return negation + (isRootRelative ? pattern.slice(directory.length) : pattern);
}

export function isInDirectory(path: string, directory: string): boolean {
  return directory === "" || path.startsWith(`${directory}/`);
}

export function createScopeMatcher(scope: RuleScope): (path: string) => boolean {
  const { directory, globs, syntax, excludedDirectories = [] } = scope;
  const matchesGlobs = (syntax === "minimatch" ? createExactMatcher : createPathMatcher)(globs);
  return (path) =>
    isInDirectory(path, directory) &&
    !excludedDirectories.some((excludedDirectory) => isInDirectory(path, excludedDirectory)) &&
    (globs.length === 0 || matchesGlobs(directory === "" ? path : path.slice(directory.length + 1)));
}

export function describeScope({ directory, globs, excludedDirectories = [] }: RuleScope): string {
  const exclusions = excludedDirectories.map((excludedDirectory) => ` except in ${excludedDirectory}/`);
  return `${globs.join(", ") || "every file"}${directory && ` in ${directory}/`}${exclusions.join("")}`;
}
