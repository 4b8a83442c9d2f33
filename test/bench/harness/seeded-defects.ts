import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import type { PromptDiffLine } from "#/test/support/parse-model-request.ts";
import type { SeededDefect } from "#/test/support/scripted-panel.ts";
import type { PlainHunk } from "./plain-diff.ts";

/** The number of findings in a benchmark's review. */
export const FINDING_COUNT = 5;

export type LocatedDefect = SeededDefect & { line: PromptDiffLine };

/**
 * Returns `defectCount` defects for the scripted panel, spread evenly over `hunks` and alternating between added and
 * removed lines.
 */
export function seedDefects(hunks: PlainHunk[], defectCount: number): LocatedDefect[] {
  const lines = hunks.flat();
  const changeText = lines.map(({ text }) => text).join("\n");
  // The panel locates a defect by its text, so no other line may contain that text.
  const isUnique = ({ text }: PromptDiffLine) => changeText.indexOf(text) === changeText.lastIndexOf(text);

  return Array.from({ length: defectCount }, (_, index) => {
    const segment = lines.slice(
      (lines.length * index) / defectCount,
      (lines.length * (index + 1)) / defectCount,
    );
    const usableLines = segment.filter(({ text }) => /\w{4}/.test(text));
    const side = index % 2 === 0 ? "head" : "base";
    const line =
      usableLines.find((candidate) => candidate.side === side && isUnique(candidate)) ??
      usableLines.find(isUnique);
    if (!line) throw new Error(`Segment ${index + 1} of ${defectCount} has no unique line for a defect`);
    return {
      line,
      snippet: line.text,
      side: line.side === "base" ? "base" : undefined,
      title: `Seeded defect ${index + 1} of ${defectCount}`,
      category: "wrong_behaviour",
      reviewer: REVIEWERS[index % REVIEWERS.length],
    };
  });
}
