import { hash } from "node:crypto";
import { type CodeLocation, type FileChange, isDependencyList } from "#/lib/domain/diff/change.ts";
import { splitIntoParts } from "#/lib/domain/diff/parts.ts";
import { renderFile } from "#/lib/domain/diff/render.ts";
import { describeLocation } from "#/lib/domain/findings/finding.ts";
import type { Excerpt } from "#/lib/engine/related-code/excerpts.ts";
import type { Brief } from "./brief.ts";
import { renderSections, wrapInDataBlock } from "./data-block.ts";
import { renderExcerpts } from "./render-excerpts.ts";

/**
 * The maximum part size, about 40,000 tokens. It is far below the context window, because recall degrades long before
 * it is full.
 */
const MAX_PART_CHARACTERS = 160_000;

/** The subset of the change that a later iteration reviews. */
export type IncrementalDiff = {
  files: FileChange[];
  revertedFiles: FileChange[];
  newLines: CodeLocation[] | null;
  /** The masked diff from the head that was last reviewed, or undefined if the base has changed. */
  push?: {
    previousHead: string;
    files: FileChange[];
    /** The paths with no coverage in that review, such as a file that has since become readable. */
    uncoveredPaths: string[];
  };
};

const NEW_LINES_INSTRUCTIONS =
  "An earlier review read the rest of this change, so the hunks are cut to what is near these new lines. Judge only them, and " +
  "what they do to the code around them";

const REVERTED_LINES_INSTRUCTIONS =
  "An earlier review read the lines removed here, and the author has since taken them out again. Does the rest " +
  'of the change still hold without them? They are not in the base, so place any finding on side "head".';

const DEPENDENCY_LIST_LEGEND =
  'A lock file is shown as one line per changed entry, with each field that differs as "old -> new". "∅" is no ' +
  'value. "…" replaces checksum digits, or the part of a location that only repeats the name and version. Check ' +
  "that the manifest explains each direct dependency, and look for an unexpected host, a location that names another " +
  "package, a checksum that changes within one version, a misspelled name and a new install script. Report a finding " +
  "with the lock file's path and start_line 0, and name the package in its title.";

/** Returns the related code excerpts for each part. */
export type RelatedCodeLoader = (parts: FileChange[][]) => Promise<Excerpt[][]>;

export async function renderParts(
  { files, revertedFiles, newLines }: IncrementalDiff,
  loadRelatedCode: RelatedCodeLoader,
): Promise<Pick<Brief, "parts" | "partFiles" | "diffDigest" | "spans">> {
  const [fileGroups, revertedGroups] = [splitFiles(files), splitFiles(revertedFiles)];
  const allGroups = [...fileGroups, ...revertedGroups];
  const excerpts = await loadRelatedCode(allGroups);
  const renderedGroups = allGroups.map((group) =>
    group.map((file) => ({ path: file.path, text: renderFile(file) })),
  );
  const renderDiff = (index: number): string => {
    const diff = wrapInDataBlock((renderedGroups[index] ?? []).map(({ text }) => text).join("\n"));
    return allGroups[index]?.some(isDependencyList) ? `${diff}\n\n${DEPENDENCY_LIST_LEGEND}` : diff;
  };
  const buildRelatedCodeSection = (index: number): [string, string | null] => [
    "Related code",
    renderExcerpts(excerpts[index] ?? []),
  ];

  const diffs = fileGroups.map((part, index) => {
    const heading =
      fileGroups.length > 1 ? `The diff, part ${index + 1} of ${fileGroups.length}` : "The diff";
    const partNewLines = newLines?.filter(({ path }) => part.some((file) => file.path === path));
    return renderSections([
      [heading, renderDiff(index)],
      [
        "What is new",
        partNewLines &&
          `${NEW_LINES_INSTRUCTIONS}:\n${wrapInDataBlock(partNewLines.map(describeLocation).join("\n"))}`,
      ],
      buildRelatedCodeSection(index),
    ]);
  });
  const revertedDiffs = revertedGroups.map((_, index) =>
    renderSections([
      ["Taken back", `${REVERTED_LINES_INSTRUCTIONS}\n${renderDiff(fileGroups.length + index)}`],
      buildRelatedCodeSection(fileGroups.length + index),
    ]),
  );

  const combinedDiff = [...diffs, ...revertedDiffs].join("\n\n");
  const isOnePart = combinedDiff !== "" && combinedDiff.length <= MAX_PART_CHARACTERS;
  const partFiles = renderedGroups.map((group) =>
    group.map(({ path, text }) => ({ path, characterCount: text.length })),
  );
  return {
    parts: isOnePart ? [combinedDiff] : [...diffs, ...revertedDiffs],
    partFiles: isOnePart ? [partFiles.flat()] : partFiles,
    diffDigest: hash("sha256", JSON.stringify([renderedGroups, newLines])),
    spans: excerpts.flat().map(({ lines, ...span }) => span),
  };
}

function splitFiles(files: FileChange[]): FileChange[][] {
  return files.length > 0 ? splitIntoParts(files, MAX_PART_CHARACTERS) : [];
}
