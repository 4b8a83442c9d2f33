import { posix } from "node:path";
import type { Snapshot } from "#/lib/adapters/git/snapshot.ts";
import type { PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import type { TextDocument } from "./brief.ts";

export type DesignDocuments = { spec: TextDocument | null; tasks: TextDocument | null };

/**
 * Selects the change's design document: one that `pullMetadata` mentions, else one that the change edits, else the
 * one that mentions the most changed files. It is read from the head, because the change may add it.
 */
export async function findDesign(
  head: Snapshot,
  specDirectory: string,
  changedPaths: string[],
  pullMetadata: PullMetadata,
): Promise<DesignDocuments> {
  const paths = (await head.listFiles()).filter(
    (path) => path.startsWith(`${specDirectory}/`) && /^(spec|tasks)\.md$/i.test(posix.basename(path)),
  );
  const documents = await readDocuments(head, paths);
  const pullText = normalizeWords(
    [pullMetadata.title, pullMetadata.description, pullMetadata.branch, ...pullMetadata.commits].join(" "),
  );

  const scoredDesigns = [...new Set(documents.map(({ path }) => posix.dirname(path)))].map(
    (designDirectory) => {
      const designDocuments = documents.filter(({ path }) => posix.dirname(path) === designDirectory);
      const isNamed = pullText.includes(
        normalizeWords(posix.basename(designDirectory).replace(/^[\d_-]+(?=\D)/, "")),
      );
      const isEdited = changedPaths.some((path) => posix.dirname(path) === designDirectory);
      const mentionCount = changedPaths.filter((path) =>
        designDocuments.some(({ text }) => text.includes(path)),
      ).length;
      const isRootDesign = designDirectory === specDirectory;
      return {
        designDocuments,
        score:
          4 * Number(isNamed) +
          2 * Number(isEdited) +
          mentionCount / (mentionCount + 1) +
          Number(isRootDesign) / 4,
      };
    },
  );

  const [bestDesign] = scoredDesigns.filter(({ score }) => score > 0).toSorted((a, b) => b.score - a.score);
  const findDocument = (name: string): TextDocument | null =>
    bestDesign?.designDocuments.find(({ path }) => posix.basename(path).toLowerCase() === name) ?? null;
  return { spec: findDocument("spec.md"), tasks: findDocument("tasks.md") };
}

async function readDocuments(snapshot: Snapshot, paths: string[]): Promise<TextDocument[]> {
  const documents = await Promise.all(
    paths.map(async (path) => ({ path, text: (await snapshot.readFile(path))?.trim() ?? "" })),
  );
  return documents.filter(({ text }) => text !== "");
}

/**
 * Converts `text` to lowercase, space-delimited words, so that `rate-limit` matches "Rate limit" and `api` does not
 * match "rapid".
 */
function normalizeWords(text: string): string {
  return ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;
}
