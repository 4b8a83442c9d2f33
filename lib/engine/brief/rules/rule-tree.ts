import { posix } from "node:path";
import type { GitSnapshot } from "#/lib/adapters/git/snapshot.ts";
import type { GuidanceReason } from "#/lib/domain/rules/guidance.ts";

export type ReadFailure = Extract<
  GuidanceReason,
  "not_found" | "outside_repository" | "too_deep" | "too_large"
>;

/** A view of a commit that follows symlinks. It reads only git objects, so no link can reach the file system. */
export type RuleTree = {
  /** Every file and symlink, and the contents of the symlinked directories that `shouldFollow` accepts. */
  listPaths(shouldFollow: (linkPath: string) => boolean): Promise<string[]>;
  /** `file` is `path` after resolving symlinks. */
  readFile(path: string): Promise<{ file: string; text: string } | { failure: ReadFailure }>;
};

const RULE_TREE_LIMITS = { symlinkDepth: 8, followedSymlinkCount: 200, fileBytes: 256 * 1024 };

export async function openRuleTree(snapshot: GitSnapshot): Promise<RuleTree> {
  const [filePaths, linkPaths] = await Promise.all([snapshot.listFiles(), snapshot.listSymlinks()]);
  const [files, links] = [new Set(filePaths), new Set(linkPaths)];

  async function resolvePath(path: string, depth = 0): Promise<{ file: string } | { failure: ReadFailure }> {
    if (/^(?:\/|(?:\.\.|~)(?:\/|$))/.test(path)) return { failure: "outside_repository" };
    const segments = path.replace(/\/$/, "").split("/");
    const linkIndex = segments.findIndex((_, index) => links.has(segments.slice(0, index + 1).join("/")));
    if (linkIndex < 0) return { file: segments.join("/") };
    if (depth === RULE_TREE_LIMITS.symlinkDepth) return { failure: "too_deep" };
    const linkTarget = (await snapshot.readSymlink(segments.slice(0, linkIndex + 1).join("/"))) ?? "";
    const baseSegments = posix.isAbsolute(linkTarget) ? [] : segments.slice(0, linkIndex);
    return resolvePath(posix.join(...baseSegments, linkTarget, ...segments.slice(linkIndex + 1)), depth + 1);
  }

  return {
    async listPaths(shouldFollow) {
      const paths = [...filePaths, ...linkPaths];
      const aliasPathPromises = linkPaths
        .filter(shouldFollow)
        .slice(0, RULE_TREE_LIMITS.followedSymlinkCount)
        .map(async (linkPath) => {
          const resolution = await resolvePath(linkPath);
          if ("failure" in resolution || files.has(resolution.file)) return [];
          const prefix = `${resolution.file}/`;
          return paths
            .filter((path) => path.startsWith(prefix))
            .map((path) => `${linkPath}/${path.slice(prefix.length)}`);
        });
      return paths.concat(...(await Promise.all(aliasPathPromises)));
    },

    async readFile(path) {
      const resolution = await resolvePath(path);
      if ("failure" in resolution) return resolution;
      if (!files.has(resolution.file)) return { failure: "not_found" };
      const text = await snapshot.readSmallFile(resolution.file, RULE_TREE_LIMITS.fileBytes);
      return text === null ? { failure: "too_large" } : { file: resolution.file, text };
    },
  };
}
