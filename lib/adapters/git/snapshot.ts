export type SearchHit = { path: string; line: number; text: string };

export type SearchQuery = {
  /** Literal text, never a pattern. */
  text: string;
  isWholeWord: boolean;
  /** Restricts the search to this file or directory. */
  searchPath?: string;
  maxHitCount: number;
};

export type CommitSummary = { sha: string; date: string; author: string; subject: string };

/** The tracked files of a commit, the index or a working tree. Symlinks and submodules are never followed. */
export type Snapshot = {
  listFiles(): Promise<string[]>;
  /** Returns null if `path` is not a tracked regular file. */
  readFile(path: string): Promise<string | null>;
  search(query: SearchQuery): Promise<{ hits: SearchHit[]; hasMore: boolean }>;
  listHistory(path: string, maxCommitCount: number): Promise<CommitSummary[]>;
};

/** A snapshot backed by git, with operations for bulk reads. */
export type GitSnapshot = Snapshot & {
  /** Like `readFile`, but also returns null if the file exceeds `maxBytes`. */
  readSmallFile(path: string, maxBytes: number): Promise<string | null>;
  /** Lists the symlinks of a commit or the index, which `listFiles` omits. */
  listSymlinks(): Promise<string[]>;
  /** Returns the unresolved target of the symlink at `path`, or null if `path` is not a symlink. */
  readSymlink(path: string): Promise<string | null>;
  /** Locates `words` in code, skipping prose, data and very long lines. Callers reread a hit before showing it. */
  findWords(words: string[]): Promise<Map<string, SearchHit[]>>;
};
