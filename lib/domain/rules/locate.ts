import { posix } from "node:path";
import { createExactMatcher, createPathMatcher, expandBraces } from "#/lib/domain/policy/globs.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { MarkdownFormat } from "./parse-markdown.ts";

export type RuleFormat = MarkdownFormat | "coderabbit" | "greptile";

/** The rules apply to the files under `directory`. `isSelected` is false if `guideline_files` excludes the file. */
export type RuleFileLocation = { path: string; format: RuleFormat; directory: string; isSelected: boolean };

export type RuleFilePolicy = Pick<Policy, "guideline_files" | "skill_folders">;

/** Each pattern matches the part of a path after the directory to which the file's rules apply. */
const VENDOR_FORMATS: [RegExp, RuleFormat][] = [
  [/(?:^|\/)\.cursor\/rules\/.+\.mdc$/i, "cursor"],
  [/(?:^|\/)\.claude\/rules\/.+\.md$/i, "claude"],
  [/(?:^|\/)\.github\/instructions\/.+\.instructions\.md$/i, "copilot"],
  [/(?:^|\/)\.coderabbit\.ya?ml$/i, "coderabbit"],
  [/(?:^|\/)(?:greptile|\.greptile\/config|\.greptile\/files)\.json$/i, "greptile"],
  [
    /(?:^|\/)(?:\.cursorrules|(?:\.cursor\/bugbot|\.github\/copilot-instructions|\.greptile\/rules)\.md)$/i,
    "markdown",
  ],
  [/(?:^|\/)(?:\.claude\/|\.gemini\/)?(?:agents|claude|gemini)\.md$/i, "markdown"],
];

/** The directories, besides the root, that GitHub searches for a contributing guide. */
const ROOT_ALIASES = [".github", "docs"];

/** Creates a function that returns the `RuleFileLocation` of a path, or null if the path is not a rule file. */
export function createRuleFileLocator(policy: RuleFilePolicy): (path: string) => RuleFileLocation | null {
  const findGlobDirectory = createGuidelineMatcher(policy.guideline_files);
  return (path) => {
    const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
    if (name === "skill.md" && policy.skill_folders.some((directory) => path.startsWith(`${directory}/`)))
      return { path, format: "skill", directory: "", isSelected: true };

    const globDirectory = findGlobDirectory(path);
    for (const [pattern, format] of VENDOR_FORMATS) {
      const match = pattern.exec(path);
      if (match)
        return { path, format, directory: path.slice(0, match.index), isSelected: globDirectory !== null };
    }
    if (globDirectory === null && name !== "contributing.md") return null;
    const directory = globDirectory ?? posix.dirname(path).replace(/^\.$/, "");
    return {
      path,
      format: globDirectory === null ? "contributing" : "markdown",
      directory: ROOT_ALIASES.includes(directory) ? "" : directory,
      isSelected: true,
    };
  };
}

/**
 * Creates a case-insensitive matcher that returns the deepest directory from which one of `globs` matches a path, or
 * null.
 */
function createGuidelineMatcher(globs: string[]): (path: string) => string | null {
  const lowercaseGlobs = globs.map((glob) => glob.toLowerCase());
  const isExcluded = createPathMatcher(
    lowercaseGlobs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : [])),
  );
  const patterns = lowercaseGlobs
    .filter((glob) => !glob.startsWith("!"))
    .flatMap(expandBraces)
    .map((glob) => {
      const relativeGlob = glob.replace(/^\.?\//, "").replace(/\/$/, "/**");
      // A substring test rejects most paths of a large repository faster than the matcher does.
      const literal = /^[^*?[\\]*/.exec(relativeGlob.replace(/^[*/]+/, ""))?.[0] ?? "";
      return { literal, isAnchored: glob.startsWith("/"), matchesGlob: createExactMatcher([relativeGlob]) };
    });
  return (path) => {
    const lowercasePath = path.toLowerCase();
    const candidates = patterns.filter(({ literal }) => lowercasePath.includes(literal));
    if (candidates.length === 0 || isExcluded(lowercasePath)) return null;
    const segments = path.split("/");
    const depth = segments.findLastIndex((_, index) => {
      const suffix = segments.slice(index).join("/").toLowerCase();
      return candidates.some(
        ({ isAnchored, matchesGlob }) => (index === 0 || !isAnchored) && matchesGlob(suffix),
      );
    });
    return depth < 0 ? null : segments.slice(0, depth).join("/");
  };
}
