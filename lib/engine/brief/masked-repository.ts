import { posix } from "node:path";
import { SizeLimitError } from "#/lib/adapters/git/errors.ts";
import type { GitTarget, Repository } from "#/lib/adapters/git/repository.ts";
import type { Snapshot } from "#/lib/adapters/git/snapshot.ts";
import { maskSecrets } from "#/lib/adapters/secret-scanning/mask.ts";
import { maskFileChanges } from "#/lib/adapters/secret-scanning/mask-change.ts";
import type { CodeLocation, FileChange } from "#/lib/domain/diff/change.ts";
import { getTooLargeReason } from "#/lib/domain/diff/size.ts";
import { createPathMatcher } from "#/lib/domain/policy/globs.ts";
import { type Codebase, openCodebase } from "#/lib/engine/related-code/codebase.ts";
import { createSymbolFinder, type SymbolFinder } from "#/lib/engine/related-code/symbol-finder.ts";
import type { TextDocument } from "./brief.ts";
import { truncateText } from "./data-block.ts";
import { loadFiles } from "./load-files.ts";
import type { UnreadFile } from "./partition-by-readability.ts";
import { rankHits } from "./rank-hits.ts";
import { markWhitespaceOnlyHunks } from "./whitespace-hunks.ts";

/** The panel's view of a repository, in which all content is masked. `change` has the diff of each readable file. */
export type MaskedRepository = {
  head: Snapshot;
  base: Snapshot;
  /** The snapshot from which rule files are loaded. The change's author does not control it. */
  rules: Snapshot;
  change: FileChange[];
  symbols: SymbolFinder;
  /** Whether `path` matches `ignore_paths`. Only a tool call may show such a file to the model. */
  isIgnored(path: string): boolean;
};

export type LoadedChange = {
  maskedRepository: MaskedRepository;
  /** The unmasked readable files, for digests only, so that a changed secret counts as a change. */
  unmaskedFiles: FileChange[];
  /** The unmasked codebases, for related code retrieval. */
  versions: { head: Codebase; base: Codebase; openCommit(commit: string): Codebase };
  unreadFiles: UnreadFile[];
  /** The unmasked diffs of the lock files that are shown as dependency lists, for the secret scan. */
  summarizedFiles: FileChange[];
};

/** `rulesCommit` defaults to `base`. */
export type ChangeRange = {
  base: string | null;
  target: GitTarget;
  paths?: string[];
  rulesCommit?: string | null;
};

/** Git reports hits in path order, so more than the requested number are read and ranked. */
const MAX_RANKED_HITS = 1_000;

const EXCERPT_LIMITS = { contextLineCount: 12, totalCharacters: 6_000 };

export async function loadChange(
  repository: Repository,
  { base, target, paths, rulesCommit = base }: ChangeRange,
  ignorePaths: string[],
): Promise<LoadedChange> {
  const [head, baseSnapshot] = [
    repository.getSnapshot(target),
    repository.getSnapshot(base ? { commit: base } : null),
  ];
  const isIgnored = createPathMatcher(ignorePaths);
  const versions = {
    head: openCodebase(head, isIgnored),
    base: openCodebase(baseSnapshot, isIgnored),
    openCommit: (commit: string): Codebase => openCodebase(repository.getSnapshot({ commit }), isIgnored),
  };
  // Both listings are cached, so they can be prefetched during the diff. An error is thrown where the listing is
  // first used.
  void Promise.allSettled([baseSnapshot.listFiles(), versions.head.loadResolver()]);
  const { readableFiles, unreadFiles, summarizedFiles } = await loadFiles(
    repository,
    { base, target, paths },
    ignorePaths,
  );
  const sizeLimitReason = getTooLargeReason(readableFiles);
  if (sizeLimitReason) throw new SizeLimitError(sizeLimitReason);
  const unmaskedFiles = await markWhitespaceOnlyHunks(readableFiles, versions.head);
  const maskedHead = createMaskedSnapshot(head);
  const maskedRepository = {
    head: maskedHead,
    base: createMaskedSnapshot(baseSnapshot),
    rules: createMaskedSnapshot(repository.getSnapshot(rulesCommit ? { commit: rulesCommit } : null)),
    change: await maskFileChanges(unmaskedFiles),
    symbols: createSymbolFinder(versions.head, maskedHead.readFile),
    isIgnored,
  };
  return { maskedRepository, unmaskedFiles, versions, unreadFiles, summarizedFiles };
}

/**
 * Returns the lines of `path` on `side`, or null if it does not exist. For `base`, a renamed file resolves to its old
 * path.
 */
export async function readLines(
  maskedRepository: MaskedRepository,
  side: CodeLocation["side"] | "rules",
  path: string,
): Promise<string[] | null> {
  const oldPath = maskedRepository.change.find((file) => file.path === path)?.oldPath ?? path;
  const text = await maskedRepository[side].readFile(side === "base" ? oldPath : path);
  return text === null ? null : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/**
 * Overlays `documents` on the head of `maskedRepository`, so that the panel can read and cite them. A document never
 * shadows a changed file.
 */
export function overlayDocuments(
  maskedRepository: MaskedRepository,
  documents: TextDocument[],
): MaskedRepository {
  const externalDocuments = documents.filter(({ path }) =>
    maskedRepository.change.every((file) => file.path !== posix.normalize(path)),
  );
  const readFile: Snapshot["readFile"] = (path) => {
    const document = externalDocuments.find(
      (candidate) => posix.normalize(candidate.path) === posix.normalize(path),
    );
    return document ? maskSecrets(document.text) : maskedRepository.head.readFile(path);
  };
  return { ...maskedRepository, head: { ...maskedRepository.head, readFile } };
}

/** Renders the head's lines from `start` to `end` of `path`, with surrounding context lines. */
export async function renderExcerptAround(
  maskedRepository: MaskedRepository,
  { path, start, end }: CodeLocation,
): Promise<string> {
  const lines = await readLines(maskedRepository, "head", path);
  if (!lines) return "The file no longer exists.";
  const firstLineNumber = Math.max(start - EXCERPT_LIMITS.contextLineCount, 1);
  return truncateText(
    formatNumberedLines(
      lines.slice(firstLineNumber - 1, end + EXCERPT_LIMITS.contextLineCount),
      firstLineNumber,
    ),
    EXCERPT_LIMITS.totalCharacters,
  );
}

export function formatNumberedLines(lines: string[], firstLineNumber: number): string {
  return lines.map((line, index) => `${firstLineNumber + index}|${line}`).join("\n");
}

export function createMaskedSnapshot(snapshot: Snapshot): Snapshot {
  const maskedTextsByPath = new Map<string, Promise<string | null>>();
  const readFile: Snapshot["readFile"] = (path) =>
    maskedTextsByPath.getOrInsertComputed(path, () =>
      snapshot.readFile(path).then((text) => text && maskSecrets(text)),
    );
  return {
    listFiles: () => snapshot.listFiles(),
    readFile,
    // A line can be a secret because of its context, so each hit is read from the masked file. A hit inside a secret
    // is omitted, or repeated searches would reveal the secret one character at a time.
    async search(query) {
      const { hits, hasMore } = await snapshot.search({ ...query, maxHitCount: MAX_RANKED_HITS });
      const rankedHits = rankHits(hits);
      const maskedHits = await Promise.all(
        rankedHits.slice(0, query.maxHitCount).map(async (hit) => ({
          ...hit,
          text: (await readFile(hit.path))?.split("\n", hit.line).at(-1) ?? "",
        })),
      );
      return {
        hits: maskedHits.filter(({ text }) => text.includes(query.text)),
        hasMore: hasMore || rankedHits.length > query.maxHitCount,
      };
    },
    async listHistory(path, maxCommitCount) {
      const commits = await snapshot.listHistory(path, maxCommitCount);
      return Promise.all(
        commits.map(async (commit) => ({ ...commit, subject: await maskSecrets(commit.subject) })),
      );
    },
  };
}
