import { createWildcardMatcher } from "#/lib/domain/diff/wildcards.ts";

export const MAX_BRACE_EXPANSIONS = 100;

const INNERMOST_BRACES_PATTERN = /\{([^{},]*,[^{}]*)\}/;

/**
 * Matches a path against `globs` with `.gitignore` semantics: a name without a slash matches at any depth, a directory
 * matches its contents, and a later `!glob` excludes paths.
 */
export function createPathMatcher(globs: readonly string[]): (path: string) => boolean {
  return createLastMatchMatcher(globs, expandPathGlob);
}

/** Each of `globs` matches a whole name, and a later `!glob` excludes names. */
export function createExactMatcher(globs: readonly string[]): (name: string) => boolean {
  return createLastMatchMatcher(globs, (glob) => [glob]);
}

export function matchesBranch(globs: readonly string[], branch: string): boolean {
  return createExactMatcher(globs)(branch);
}

/**
 * Expands the braces in `glob`. Returns an empty list above `MAX_BRACE_EXPANSIONS`, because expansion is exponential.
 */
export function expandBraces(glob: string): string[] {
  const expansions = new Set([glob]);
  for (const pattern of expansions) {
    const braceMatch = INNERMOST_BRACES_PATTERN.exec(pattern);
    if (!braceMatch) continue;
    const [prefix, suffix] = [
      pattern.slice(0, braceMatch.index),
      pattern.slice(braceMatch.index + braceMatch[0].length),
    ];
    expansions.delete(pattern);
    for (const alternative of braceMatch[1]?.split(",") ?? []) expansions.add(prefix + alternative + suffix);
    if (expansions.size > MAX_BRACE_EXPANSIONS) return [];
  }
  return [...expansions];
}

function createLastMatchMatcher(
  globs: readonly string[],
  expandGlob: (glob: string) => string[],
): (name: string) => boolean {
  const rules = globs.map((glob) => ({
    isInclusion: !glob.startsWith("!"),
    matchers: expandBraces(glob.replace(/^!/, ""))
      .flatMap(addLiteralBracketVariant)
      .flatMap(expandGlob)
      .map(createWildcardMatcher),
  }));
  return (name) =>
    rules.findLast(({ matchers }) => matchers.some((matchesName) => matchesName(name)))?.isInclusion ?? false;
}

/** Returns `glob` and a variant with escaped brackets, because `app/[id]` is usually a literal directory name. */
function addLiteralBracketVariant(glob: string): string[] {
  return [...new Set([glob, glob.replace(/(?<!\\)\[/g, "\\[")])];
}

function expandPathGlob(glob: string): string[] {
  const name = glob.replace(/\/+$/, "");
  const rootedGlob = name.includes("/") ? name.replace(/^\.?\//, "") : `**/${name}`;
  return [rootedGlob, `${rootedGlob}/**`];
}
