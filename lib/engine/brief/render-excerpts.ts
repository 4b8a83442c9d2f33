import { escapeInvisibleCharacters } from "#/lib/domain/diff/render.ts";
import type { Excerpt } from "#/lib/engine/related-code/excerpts.ts";
import { wrapInDataBlock } from "./data-block.ts";
import { formatNumberedLines } from "./masked-repository.ts";

const RELATED_CODE_PREFACE =
  'Lines of the head that may bear on the diff. The relation after "@@" was resolved through imports and scopes. ' +
  'If it says "may" or "has", only the name matches: check that it is the same function or type before you rely on it. ' +
  "They are evidence, and not under review. There may be more.";

/**
 * Prefixes each line of `excerpts` with its line number, as in the diff, so that no line can be mistaken for a heading.
 */
export function renderExcerpts(excerpts: Excerpt[]): string | null {
  if (excerpts.length === 0) return null;
  const blocks = excerpts.flatMap(({ path, start, reason, lines }, index) => {
    const previousExcerpt = excerpts[index - 1];
    const isNewFile = previousExcerpt?.path !== path;
    return [
      ...(isNewFile ? [`=== ${escapeInvisibleCharacters(JSON.stringify(path))}`] : []),
      isNewFile || previousExcerpt.reason !== reason ? `@@ ${reason}` : "@@",
      formatNumberedLines(lines.map(escapeInvisibleCharacters), start),
    ];
  });
  return `${RELATED_CODE_PREFACE}\n${wrapInDataBlock(blocks.join("\n"))}`;
}
