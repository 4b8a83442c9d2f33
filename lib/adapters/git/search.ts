import { posix } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { isBinaryData } from "#/lib/domain/diff/binary.ts";
import { GitError, InvalidGitArgumentError } from "./errors.ts";
import type { Git } from "./process.ts";
import type { SearchHit, SearchQuery, Snapshot } from "./snapshot.ts";
import { type GitSource, type GitTarget, requireRoot, toPathspecArguments } from "./source.ts";
import { isPlainFile } from "./working-files.ts";

const GREP_OPTIONS = [
  "-z",
  "--heading",
  "--no-break",
  "--line-number",
  "--no-column",
  "--no-color",
  "--no-textconv",
  "--no-recurse-submodules",
];

/** The first hit in a file follows the file's name, which can contain line feeds but no NUL. */
const GREP_HIT_PATTERN = /(?:([^\0]+)\n)??(\d+)\0([^\n]*)\n/y;

export async function searchText(
  gitSource: GitSource,
  targetRevision: GitTarget,
  query: SearchQuery,
): ReturnType<Snapshot["search"]> {
  if (query.text.includes("\n"))
    throw new InvalidGitArgumentError(
      `The search text must be one line, but has ${query.text.split("\n").length} lines`,
    );
  const hits: SearchHit[] = [];
  if (query.text === "" || isOutsideRoot(query.searchPath ?? "")) return { hits, hasMore: false };

  // Without `--text`, an attribute or one NUL byte would exclude a source file from every search.
  const patternArguments = [
    "--fixed-strings",
    "--text",
    ...(query.isWholeWord ? ["--word-regexp"] : []),
    "-e",
    query.text,
  ];
  for await (const batch of streamGrepHits(
    gitSource.git,
    targetRevision,
    patternArguments,
    toPathspecArguments([query.searchPath ?? ""]),
  )) {
    for (const hit of batch) {
      if (hit.text.includes("\0") && isBinaryData(hit.path, Buffer.from(hit.text))) continue;
      // Git follows a symlink that has replaced a tracked directory.
      if (targetRevision === "worktree" && !(await isPlainFile(requireRoot(gitSource), hit.path))) continue;
      if (hits.length >= query.maxHitCount) return { hits, hasMore: true };
      hits.push(hit);
    }
  }
  return { hits, hasMore: false };
}

export function isOutsideRoot(path: string): boolean {
  return /^(\/|\.\.(\/|$))/.test(posix.normalize(path));
}

/**
 * Yields the hits of `patternArguments` in `targetRevision`, in batches as git writes them. Leaving the loop early
 * kills the search.
 */
export async function* streamGrepHits(
  git: Git,
  targetRevision: GitTarget,
  patternArguments: string[],
  pathspecArguments: string[],
): AsyncGenerator<SearchHit[]> {
  const commit = typeof targetRevision === "string" ? null : targetRevision.commit;
  // `git grep` does not support `--end-of-options`.
  if (commit?.startsWith("-")) throw new GitError(`"${commit}" is not a commit`);
  const targetArguments = commit !== null ? [commit] : targetRevision === "index" ? ["--cached"] : [];
  const pathStart = commit === null ? 0 : `${commit}:`.length;

  const decoder = new StringDecoder();
  let bufferedText = "";
  let path = "";
  for await (const chunk of git.stream(
    ["grep", ...GREP_OPTIONS, ...patternArguments, ...targetArguments, ...pathspecArguments],
    {
      okStatuses: [0, 1],
      // Git skips a corrupt or missing blob and still exits with a success status.
      failurePattern: /^error: .*unable to read/m,
    },
  )) {
    bufferedText += decoder.write(chunk);
    if (!chunk.includes("\n")) continue;
    const hits: SearchHit[] = [];
    let offset = 0;
    for (
      let match = GREP_HIT_PATTERN.exec(bufferedText);
      match;
      match = GREP_HIT_PATTERN.exec(bufferedText)
    ) {
      path = match[1]?.slice(pathStart) ?? path;
      hits.push({ path, line: Number(match[2]), text: match[3] ?? "" });
      offset = GREP_HIT_PATTERN.lastIndex;
    }
    bufferedText = bufferedText.slice(offset);
    yield hits;
  }
}
