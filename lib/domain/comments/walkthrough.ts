import {
  formatBulletList,
  formatCodeSpan,
  formatCollapsible,
  formatSection,
  joinBlocks,
  sanitizeInlineMarkdown,
  sanitizeMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import type { ScopedFile } from "#/lib/domain/report/report.ts";

const MAX_LISTED_FILES = 30;
/** Matches a file description line, in the format that the walkthrough prompt specifies. */
const FILE_LINE_PATTERN = /^[-*] `([^`]+)`: (.+)$/;

/**
 * `walkthroughs` has one entry for each review, oldest first, with one text for each part of the change. A line that
 * describes one of `files` moves into the file list.
 */
export function renderWalkthrough(walkthroughs: string[][], files: ScopedFile[]): string {
  const paths = new Set(files.map(({ path }) => path));
  const descriptionsByPath = new Map<string, string>();
  const extractFileLines = (text: string): string => {
    const proseLines: string[] = [];
    for (const line of text.split("\n")) {
      const [, path = "", description = ""] = FILE_LINE_PATTERN.exec(line.trim()) ?? [];
      if (!paths.has(path)) proseLines.push(line);
      // A later review describes only its own changes to the file.
      else if (!descriptionsByPath.has(path)) descriptionsByPath.set(path, description);
    }
    return proseLines.join("\n");
  };
  const [firstReviewTexts = [], ...laterReviewTexts] = walkthroughs.map((partTexts) =>
    partTexts.map(extractFileLines),
  );
  if (firstReviewTexts.length === 0) return "";

  const fileLines = files
    .toSorted((a, b) => Number(descriptionsByPath.has(b.path)) - Number(descriptionsByPath.has(a.path)))
    .slice(0, MAX_LISTED_FILES)
    .map(({ path, additions, deletions }) => {
      const description = sanitizeInlineMarkdown(descriptionsByPath.get(path) ?? "");
      return `${formatCodeSpan(path)} (+${additions} −${deletions})${description && `: ${description}`}`;
    });
  const omittedCount = files.length - fileLines.length;
  return formatCollapsible(
    "Walkthrough",
    joinBlocks([
      ...firstReviewTexts.map(sanitizeMarkdown),
      formatBulletList(omittedCount > 0 ? [...fileLines, `${omittedCount} more`] : fileLines),
      formatSection(
        "**Since the first review**",
        formatBulletList(laterReviewTexts.flat().map(sanitizeInlineMarkdown).filter(Boolean)),
      ),
    ]),
  );
}
