import type { Reviewer } from "#/lib/domain/findings/finding.ts";
import type { FindingCategory } from "#/lib/domain/findings/severity.ts";
import type { SeededDefect } from "#/test/support/scripted-panel.ts";

/** A finding and each role's scripted output for it. `snippet` is a substring of one line, unique across samples. */
export type SampleDefect = Pick<SeededDefect, "critic" | "judge" | "getRecheckOverrides"> & {
  snippet: string;
  /** Replaces `snippet` when the author or Tribunal fixes the defect. */
  replacement?: string;
  /** The reviewers that report the defect. Their findings are merged into one. */
  reviewers: Reviewer[];
  category: FindingCategory;
  title: string;
  claim: string;
  evidence: string;
  fix: string;
  basisId?: string; // The id of the rule or lesson that the finding cites.
};

export type DemoSample = {
  title: string;
  branch: string;
  author?: string;
  /** The pull request's description, which is also the panel's walkthrough. */
  body: string;
  /** File contents by path. At least one path must be unique to this sample. */
  files: Record<string, string>;
  positives?: string[]; // The change's strengths, which the walkthrough lists.
  defects: SampleDefect[];
};

export function findDefectPath({ files }: DemoSample, { snippet }: Pick<SampleDefect, "snippet">) {
  const path = Object.keys(files).find((candidate) => files[candidate].includes(snippet));
  if (!path) throw new Error(`None of the files ${Object.keys(files)} contains "${snippet}"`);
  return path;
}

export function findSampleLine(sample: DemoSample, snippet: string) {
  const path = findDefectPath(sample, { snippet });
  const lines = sample.files[path].split("\n");
  const index = lines.findIndex((text) => text.includes(snippet));
  return { path, line: index + 1, text: lines[index] };
}

/** Returns the sample's `files` with `defects` fixed. */
export function applyDefectFixes({ files }: DemoSample, defects: SampleDefect[]) {
  const applyReplacements = (text: string) =>
    defects.reduce(
      (fixedText, { snippet, replacement = snippet }) => fixedText.replace(snippet, () => replacement),
      text,
    );
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, applyReplacements(text)]));
}
