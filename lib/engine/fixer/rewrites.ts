import { createTwoFilesPatch, OMIT_HEADERS } from "diff";
import { computeSplices, type FilePatch } from "#/lib/domain/diff/splice.ts";
import type { MaskedRepository } from "#/lib/engine/brief/masked-repository.ts";

/** File contents after a fix, by path: masked, with `\n` line endings. Null is a deleted file. */
export type FileRewrites = ReadonlyMap<string, string | null>;

/** Overlays `rewrites` on `maskedRepository` for the next role to read. Searches still use the head. */
export function overlayRewrites(
  maskedRepository: MaskedRepository,
  rewrites: FileRewrites,
): MaskedRepository {
  const { head } = maskedRepository;
  return {
    ...maskedRepository,
    head: {
      ...head,
      readFile: async (path) => (rewrites.has(path) ? (rewrites.get(path) ?? null) : head.readFile(path)),
      listFiles: async () =>
        [...new Set([...(await head.listFiles()), ...rewrites.keys()])].filter(
          (path) => rewrites.get(path) !== null,
        ),
    },
  };
}

/**
 * Returns the text of `path` with LF line endings, a final newline and no byte order mark. `applySplices` restores
 * the original line endings.
 */
export async function readNormalizedFile({ head }: MaskedRepository, path: string): Promise<string | null> {
  const text = await head.readFile(path);
  return text && ensureTrailingNewline(text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"));
}

export function ensureTrailingNewline(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

export function splitNormalizedLines(normalizedText: string | null): string[] {
  return (normalizedText ?? "").split("\n").slice(0, -1);
}

export async function computePatches(
  maskedRepository: MaskedRepository,
  rewrites: FileRewrites,
): Promise<FilePatch[]> {
  const patches = [...rewrites].map(async ([path, newText]): Promise<FilePatch[]> => {
    const oldText = await readNormalizedFile(maskedRepository, path);
    if (oldText === newText) return [];
    if (newText === null) return [{ path, kind: "delete", splices: [] }];
    return [
      {
        path,
        kind: oldText === null ? "create" : "edit",
        splices: computeSplices(splitNormalizedLines(oldText), splitNormalizedLines(newText)),
      },
    ];
  });
  return (await Promise.all(patches)).flat();
}

export async function renderUnifiedDiff(
  maskedRepository: MaskedRepository,
  rewrites: FileRewrites,
): Promise<string> {
  const fileDiffs = [...rewrites].map(async ([path, newText]) => {
    const oldText = await readNormalizedFile(maskedRepository, path);
    const hunks = createTwoFilesPatch(path, path, oldText ?? "", newText ?? "", "", "", {
      context: 3,
      headerOptions: OMIT_HEADERS,
    });
    return `--- ${oldText === null ? "/dev/null" : `a/${path}`}\n+++ ${newText === null ? "/dev/null" : `b/${path}`}\n${hunks}`;
  });
  return (await Promise.all(fileDiffs)).join("");
}
