import pLimit from "p-limit";
import { toNullIfIgnorable } from "#/lib/adapters/git/errors.ts";
import type { GitSnapshot, SearchHit } from "#/lib/adapters/git/snapshot.ts";
import { maskSecrets } from "#/lib/adapters/secret-scanning/mask.ts";
import { EMPTY_OUTLINE, type OutlineOptions, parseOutline } from "#/lib/adapters/syntax/outline.ts";
import { THREAD_COUNT } from "#/lib/adapters/syntax/threads.ts";
import type { Outline } from "#/lib/adapters/syntax/types.ts";
import { findImportListLines, isImport } from "./imports/import-lines.ts";
import { createFileTree } from "./imports/module-system.ts";
import { createImportResolver, type ImportResolver } from "./imports/resolver.ts";
import { memoizeByKey } from "./memoize.ts";
import { inferVariableTypes } from "./receivers.ts";
import { hasWord } from "./words.ts";

export type SourceFile = {
  path: string;
  text: string;
  lines: string[];
  hasWord(word: string): boolean;
  /** Whether an import line contains `word`. */
  importsWord(word: string): boolean;
  isInImportList(line: number): boolean;
  /** Returns the inferred types of the variables named `variable`, each as the segments of its qualified name. */
  inferTypes(variable: string): string[][];
  /** Returns `lines` with secrets masked. Detection depends on context, so the whole file is masked at once. */
  getMaskedLines(): Promise<string[]>;
};

/** One unmasked version of a repository. Its content must be masked before it is shown. */
export type Codebase = {
  /** Returns an empty file if `path` is missing, ignored or larger than `MAX_FILE_BYTES`. */
  readFile(path: string): Promise<SourceFile>;
  /** `baseText` is the file's text in another commit, whose definitions are loaded next. See `OutlineOptions`. */
  loadOutline(path: string, baseText?: string): Promise<Outline>;
  /** Returns an outline whose `calls` may be empty. */
  loadDefinitions(path: string): Promise<Outline>;
  listPaths(): Promise<string[]>;
  loadResolver(): Promise<ImportResolver>;
  findMentions(names: string[]): Promise<Map<string, SearchHit[]>>;
};

export const MAX_FILE_BYTES = 2 ** 20;

/** Total parse time per review. Later files get no outline, so slow files cannot stall the review. */
const PARSING_BUDGET_MS = 20_000;

export function openCodebase(snapshot: GitSnapshot, isIgnored: (path: string) => boolean): Codebase {
  // Limits this review's queued parse jobs, so that concurrent reviews share the threads fairly.
  const limitConcurrency = pLimit(THREAD_COUNT);
  const parseTimer = { spentMs: 0 };

  const readFile = memoizeByKey(async (path): Promise<SourceFile> => {
    const text = isIgnored(path)
      ? ""
      : ((await snapshot.readSmallFile(path, MAX_FILE_BYTES).catch(toNullIfIgnorable)) ?? "");
    return createSourceFile(path, text);
  });

  async function parseFile(path: string, options: OutlineOptions): Promise<Outline> {
    const { text } = await readFile(path);
    return limitConcurrency(() =>
      text === "" || parseTimer.spentMs > PARSING_BUDGET_MS
        ? EMPTY_OUTLINE
        : parseOutline(path, text, { ...options, parseTimer }),
    );
  }
  const outlinesByPath = new Map<string, Promise<Outline>>();

  let paths: Promise<string[]> | undefined;
  const listPaths = (): Promise<string[]> => (paths ??= snapshot.listFiles());
  let resolverPromise: Promise<ImportResolver> | undefined;
  // The import and manifest parsers expect LF line endings and no byte order mark.
  const readText = async (path: string): Promise<string> =>
    (await readFile(path)).text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

  return {
    readFile,
    listPaths,
    loadResolver: () =>
      (resolverPromise ??= listPaths().then((paths) =>
        createImportResolver(createFileTree(paths, readText)),
      )),
    loadOutline: (path, baseText) =>
      outlinesByPath.getOrInsertComputed(path, () => parseFile(path, { baseText })),
    loadDefinitions: memoizeByKey((path) => parseFile(path, { needsCalls: false })),
    findMentions: async (names) => (await snapshot.findWords(names).catch(toNullIfIgnorable)) ?? new Map(),
  };
}

/**
 * Creates the `SourceFile` for `text`. Derived values are lazy and cached: most files are never queried, and a few are
 * queried by every part.
 */
function createSourceFile(path: string, text: string): SourceFile {
  const lines = text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
  let importText: string | undefined;
  let importListLines: Set<number> | undefined;
  let typesByVariable: Map<string, string[][]> | undefined;
  let maskedLinesPromise: Promise<string[]> | undefined;
  return {
    path,
    text,
    lines,
    hasWord: memoizeByKey((word) => hasWord(text, word)),
    importsWord: memoizeByKey((word) => {
      importText ??= lines.filter(isImport).join("\n");
      return hasWord(importText, word);
    }),
    isInImportList: (line) => {
      importListLines ??= findImportListLines(lines);
      return importListLines.has(line);
    },
    inferTypes: (variable) => {
      typesByVariable ??= inferVariableTypes(path, lines);
      return typesByVariable.get(variable) ?? [];
    },
    getMaskedLines: () =>
      (maskedLinesPromise ??= maskSecrets(lines.join("\n")).then((maskedText) => maskedText.split("\n"))),
  };
}
