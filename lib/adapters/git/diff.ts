import { isBinaryData } from "#/lib/domain/diff/binary.ts";
import type { FileChange } from "#/lib/domain/diff/change.ts";
import { convertChange, markInvalidText } from "./convert-change.ts";
import { GitError } from "./errors.ts";
import { readFileVersions } from "./file-versions.ts";
import { type ParsedFile, parseDiff } from "./parse-diff.ts";
import { type GitSource, type GitTarget, toPathspecArguments } from "./source.ts";
import { compareWorkingLfsFiles } from "./working-lfs.ts";

// The plumbing commands ignore most of the user's diff settings; these options pin the rest.
const DIFF_OPTIONS = [
  "--raw",
  "--patch",
  "-z",
  "--no-abbrev",
  "--unified=3",
  "--diff-algorithm=myers",
  "--indent-heuristic",
  "--find-renames",
  "-l3000",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--submodule=short",
  "--ignore-submodules=dirty",
];

/**
 * The number of leading bytes that are read to classify a file. The sample must extend past the metadata at the start
 * of images and documents.
 */
const SAMPLE_BYTES = 256 * 1024;
/** The number of leading bytes in which git searches for a NUL. */
const GIT_SAMPLE_BYTES = 8000;
/** Larger LFS files are excluded from git's diff. Excluding all of them could exceed the argument length limit. */
const MAX_DIFFED_LFS_BYTES = 2 ** 20;

export async function readDiff(
  gitSource: GitSource,
  base: string | null,
  targetRevision: GitTarget,
  paths?: string[],
): Promise<FileChange[]> {
  const lfsFiles =
    targetRevision === "worktree" && base !== null
      ? await compareWorkingLfsFiles(gitSource, base, paths)
      : [];
  const lfsPaths = new Set(lfsFiles.map(({ path }) => path));
  const excludedPaths = lfsFiles
    .filter(({ sizeBytes }) => sizeBytes > MAX_DIFFED_LFS_BYTES)
    .map(({ path }) => path);
  const files = await readGitDiff(gitSource, base, targetRevision, buildPathspecs(paths, excludedPaths));
  return Promise.all([
    ...files.filter(({ path }) => !lfsPaths.has(path)).map((file) => markInvalidText(gitSource, file)),
    ...lfsFiles.flatMap(({ change }) => change ?? []),
  ]);
}

/** `excludedPaths` requires pathspec magic, so each of `paths` is marked as literal. */
function buildPathspecs(paths: string[] | undefined, excludedPaths: string[]): string[] {
  return toPathspecArguments([
    ...(paths ?? []).map((path) => `:(literal)${path || "."}`),
    ...excludedPaths.map((path) => `:(exclude,literal)${path}`),
  ]);
}

async function readGitDiff(
  gitSource: GitSource,
  base: string | null,
  targetRevision: GitTarget,
  pathspecArguments: string[],
): Promise<FileChange[]> {
  const git = gitSource.git.withOptions({ env: { GIT_LITERAL_PATHSPECS: "0" } });
  const baseRevision = base ?? (await git.run(["hash-object", "-t", "tree", "--stdin"])).trim();
  const revisions =
    typeof targetRevision === "string" ? [baseRevision] : [baseRevision, targetRevision.commit];
  const runDiff = async (...extraOptions: string[]): Promise<ParsedFile[]> =>
    parseDiff(
      await git.run([
        ...getDiffCommand(targetRevision),
        ...DIFF_OPTIONS,
        ...extraOptions,
        "--end-of-options",
        ...revisions,
        ...pathspecArguments,
      ]),
    );

  const parsedFiles = await runDiff();
  const files = await Promise.all(parsedFiles.map((parsedFile) => classifyFile(gitSource, parsedFile)));
  const needsTextDiff = (file: FileChange, index: number): boolean =>
    !file.isBinary && !file.conversion && !!parsedFiles[index]?.hasOmittedHunks;
  if (!files.some(needsTextDiff)) return files;

  // A NUL byte or an attribute made git treat text as binary. `--text` also prints real binaries, so it is only a
  // fallback.
  const textDiffs = await runDiff("--text");
  return files.flatMap((file, index) => {
    if (!needsTextDiff(file, index)) return file;
    const textDiff = textDiffs.find(
      (parsedFile) => parsedFile.file.path === file.path && parsedFile.file.oldBlob === file.oldBlob,
    );
    if (textDiff) return { ...file, hunks: textDiff.file.hunks };
    if (file.newBlob === null) return [];
    throw new GitError(`"${file.path}" changed while it was being read`);
  });
}

function getDiffCommand(targetRevision: GitTarget): string[] {
  if (targetRevision === "worktree") return ["diff-index"];
  if (targetRevision === "index") return ["diff-index", "--cached", "--ita-invisible-in-index"];
  return ["diff-tree", "-r"];
}

/** Classifies `file` by content, because one attribute or one NUL byte makes git treat a text file as binary. */
async function classifyFile(
  gitSource: GitSource,
  { file, hasOmittedHunks }: ParsedFile,
): Promise<FileChange> {
  const hasNulByte = file.hunks.some(({ lines }) => lines.some(({ text }) => text.includes("\0")));
  const samples = hasOmittedHunks || hasNulByte ? await readFileVersions(gitSource, file, SAMPLE_BYTES) : [];
  const nonEmptySamples = samples.filter(({ bytes }) => bytes.length > 0);
  const convertedChange = await convertChange(gitSource, file, nonEmptySamples);
  if (convertedChange) return convertedChange;

  if (nonEmptySamples.length > 0 && nonEmptySamples.every(({ path, bytes }) => isBinaryData(path, bytes))) {
    return { ...file, isBinary: true, hunks: [] };
  }
  const isBinaryInGit = nonEmptySamples.some(({ bytes }) => bytes.subarray(0, GIT_SAMPLE_BYTES).includes(0));
  return isBinaryInGit ? { ...file, isBinaryInGit } : file;
}
