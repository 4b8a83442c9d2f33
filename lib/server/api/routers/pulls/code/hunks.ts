import { structuredPatch } from "diff";
import * as z from "zod";
import type { CodeLocation, DiffLine, Hunk } from "#/lib/domain/diff/change.ts";

const lineResponseSchema = z.object({
  kind: z.enum(["added", "removed", "context"]),
  text: z.string(),
  oldNumber: z.int().nullable(),
  newNumber: z.int().nullable(),
});

const hunkResponseSchema = z.object({
  lines: z.array(lineResponseSchema),
  isExcerpt: z
    .boolean()
    .describe("Whether the hunk is an excerpt of unchanged lines that a finding refers to."),
});

export const diffResponseSchema = z.object({
  hunks: z.array(hunkResponseSchema),
  omittedLines: z.int().describe("The number of lines truncated after the first 5,000."),
});

export type DiffResponse = z.infer<typeof diffResponseSchema>;
export type HunkResponse = z.infer<typeof hunkResponseSchema>;
export type LineResponse = z.infer<typeof lineResponseSchema>;

const CONTEXT_LINE_COUNT = 3;
const MAX_LINES = 5_000;
const MAX_LINE_LENGTH = 1_000;

/** Returns `hunks` plus excerpts of `headLines` around each of `locations` that the hunks do not fully contain. */
export function addExcerpts(hunks: Hunk[], headLines: string[], locations: CodeLocation[]): HunkResponse[] {
  const visibleLineNumbers = new Set(hunks.flatMap(({ lines }) => lines.map(({ newNumber }) => newNumber)));
  const hiddenLocations = locations.filter(
    ({ side, start, end }) =>
      side === "head" && start > 0 && !(visibleLineNumbers.has(start) && visibleLineNumbers.has(end)),
  );
  const excerpts: DiffLine[][] = [];
  for (const [index, text] of headLines.entries()) {
    const lineNumber = index + 1;
    const isNearHiddenLocation = hiddenLocations.some(
      ({ start, end }) => lineNumber >= start - CONTEXT_LINE_COUNT && lineNumber <= end + CONTEXT_LINE_COUNT,
    );
    if (!isNearHiddenLocation || visibleLineNumbers.has(lineNumber)) continue;
    if (excerpts.at(-1)?.at(-1)?.newNumber !== lineNumber - 1) excerpts.push([]);
    excerpts.at(-1)?.push({ kind: "context", text, oldNumber: null, newNumber: lineNumber });
  }
  return [
    ...hunks.map(({ newStart, lines }) => ({ start: newStart, lines, isExcerpt: false })),
    ...excerpts.map((lines) => ({ start: lines[0]?.newNumber ?? 0, lines, isExcerpt: true })),
  ].toSorted((a, b) => a.start - b.start);
}

export function computeHunks(oldText: string, newText: string): HunkResponse[] {
  return structuredPatch("", "", oldText, newText, "", "", { context: CONTEXT_LINE_COUNT }).hunks.map(
    (hunk) => {
      let { oldStart, newStart } = hunk;
      const lines = hunk.lines
        .filter((line) => !line.startsWith("\\"))
        .map((line): LineResponse => {
          const kind = line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "context";
          return {
            kind,
            text: line.slice(1),
            oldNumber: kind === "added" ? null : oldStart++,
            newNumber: kind === "removed" ? null : newStart++,
          };
        });
      return { lines, isExcerpt: false };
    },
  );
}

/** Truncates `hunks` to `MAX_LINES` lines of `MAX_LINE_LENGTH` characters, so that a browser renders it quickly. */
export function truncateHunks(hunks: HunkResponse[]): DiffResponse {
  let remainingLineCount = MAX_LINES;
  let omittedLineCount = 0;
  const truncatedHunks = hunks.map((hunk) => {
    const lines = hunk.lines
      .slice(0, remainingLineCount)
      .map((line) => ({ ...line, text: truncateLine(line.text) }));
    remainingLineCount -= lines.length;
    omittedLineCount += hunk.lines.length - lines.length;
    return { ...hunk, lines };
  });
  return { hunks: truncatedHunks.filter(({ lines }) => lines.length > 0), omittedLines: omittedLineCount };
}

function truncateLine(text: string): string {
  return text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : text;
}
