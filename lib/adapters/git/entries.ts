import { type GitSource, toPathspecArguments } from "./source.ts";

/** `content` is empty for a directory, a submodule, or a missing path, whose mode is `FILE_MODES.absent`. */
export type TreeEntry = { mode: string; content: Buffer };

export const FILE_MODES = {
  absent: "000000",
  file: "100644",
  symlink: "120000",
  submodule: "160000",
} as const;

/** Returns the mode and the exact bytes of `path` at `commit`. */
export async function readEntry(
  { git, readBlob }: GitSource,
  commit: string,
  path: string,
): Promise<TreeEntry> {
  const treeOutput = await git.run(["ls-tree", "-z", commit, ...toPathspecArguments([path])]);
  const [, mode = FILE_MODES.absent, type, id = ""] = /^(\d+) (\w+) (\w+)\t/.exec(treeOutput) ?? [];
  return { mode, content: type === "blob" ? await readBlob(id, Number.POSITIVE_INFINITY) : Buffer.alloc(0) };
}
