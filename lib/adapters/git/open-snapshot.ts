import { posix } from "node:path";
import { isRegularFile } from "#/lib/domain/diff/change.ts";
import { decodeFile } from "#/lib/domain/diff/text.ts";
import { findCommit, listFileHistory } from "./commits.ts";
import { FILE_MODES } from "./entries.ts";
import { CorruptMirrorError, GitError, InvalidGitArgumentError, SizeLimitError } from "./errors.ts";
import { findWords } from "./find-words.ts";
import { isOutsideRoot, searchText } from "./search.ts";
import type { GitSnapshot } from "./snapshot.ts";
import { type GitSource, type GitTarget, requireRoot, splitAtNul } from "./source.ts";
import { isPlainFile, readWorkingFile } from "./working-files.ts";

const MAX_FILE_BYTES = 128 * 2 ** 20;
const MAX_SYMLINK_BYTES = 4_096;

/** Blob ids by path. */
type BlobListing = Record<"files" | "symlinks", Map<string, string>>;

export const EMPTY_SNAPSHOT: GitSnapshot = {
  listFiles: async () => [],
  readFile: async () => null,
  search: async () => ({ hits: [], hasMore: false }),
  listHistory: async () => [],
  readSmallFile: async () => null,
  listSymlinks: async () => [],
  readSymlink: async () => null,
  findWords: async () => new Map(),
};

export function openSnapshot(gitSource: GitSource, targetRevision: GitTarget): GitSnapshot {
  const rejectWithMappedError = (error: unknown): Promise<never> =>
    Promise.reject(gitSource.root === null ? toMirrorError(error) : error);
  let listingPromise: Promise<BlobListing> | undefined;
  const loadBlobIds = (): Promise<BlobListing> =>
    (listingPromise ??= listBlobs(gitSource, targetRevision).catch(rejectWithMappedError));

  async function readFileBytes(path: string, maxBytes: number): Promise<Buffer | null> {
    const blobId = (await loadBlobIds()).files.get(path);
    if (blobId === undefined) return null;
    return targetRevision === "worktree"
      ? readWorkingFile(requireRoot(gitSource), path, maxBytes)
      : gitSource.readBlob(blobId, maxBytes).catch(rejectWithMappedError);
  }

  return {
    async listFiles() {
      const paths = [...(await loadBlobIds()).files.keys()];
      if (targetRevision !== "worktree") return paths;
      const plainFileFlags = await Promise.all(
        paths.map((path) => isPlainFile(requireRoot(gitSource), path)),
      );
      return paths.filter((_, index) => plainFileFlags[index]);
    },

    async readFile(path) {
      const bytes = await readFileBytes(posix.normalize(path), MAX_FILE_BYTES + 1);
      if (bytes && bytes.length > MAX_FILE_BYTES)
        throw new SizeLimitError(`"${path}" exceeds the file size limit of 128 MB`);
      return bytes && decodeFile(path, bytes);
    },

    async readSmallFile(path, maxBytes) {
      const bytes = await readFileBytes(path, maxBytes + 1);
      return bytes && bytes.length <= maxBytes ? decodeFile(path, bytes) : null;
    },

    listSymlinks: async () => [...(await loadBlobIds()).symlinks.keys()],

    async readSymlink(path) {
      const blobId = (await loadBlobIds()).symlinks.get(path);
      return blobId
        ? String(await gitSource.readBlob(blobId, MAX_SYMLINK_BYTES).catch(rejectWithMappedError))
        : null;
    },

    search: (query) => searchText(gitSource, targetRevision, query).catch(rejectWithMappedError),

    findWords: (words) => findWords(gitSource, targetRevision, words).catch(rejectWithMappedError),

    async listHistory(path, maxCount) {
      const commit =
        typeof targetRevision === "string" ? await findCommit(gitSource.git, "HEAD") : targetRevision.commit;
      return commit === null || isOutsideRoot(path)
        ? []
        : listFileHistory(gitSource.git, commit, path, maxCount).catch(rejectWithMappedError);
    },
  };
}

function toMirrorError(error: unknown): unknown {
  const isRepositoryError =
    error instanceof GitError &&
    !(error instanceof InvalidGitArgumentError || error instanceof SizeLimitError);
  return isRepositoryError ? new CorruptMirrorError(error.message, { cause: error }) : error;
}

async function listBlobs({ git }: GitSource, targetRevision: GitTarget): Promise<BlobListing> {
  const isCommit = typeof targetRevision !== "string";
  const output = await git.run(
    isCommit
      ? ["ls-tree", "-r", "-z", "--end-of-options", targetRevision.commit]
      : ["ls-files", "--stage", "-z"],
  );

  const blobListing: BlobListing = { files: new Map(), symlinks: new Map() };
  for (const record of splitAtNul(output)) {
    const tabIndex = record.indexOf("\t");
    // A tree lists mode, type and blob; the index lists mode, blob and stage.
    const [mode = "", secondField = "", thirdField = ""] = record.slice(0, tabIndex).split(" ");
    const isConflicted = targetRevision === "index" && thirdField !== "0";
    const blobIdsByPath = isRegularFile(mode)
      ? blobListing.files
      : mode === FILE_MODES.symlink
        ? blobListing.symlinks
        : null;
    if (!isConflicted) blobIdsByPath?.set(record.slice(tabIndex + 1), isCommit ? thirdField : secondField);
  }
  return blobListing;
}
