import pLimit from "p-limit";
import type { DiffLine, FileChange } from "#/lib/domain/diff/change.ts";
import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import type { Codebase } from "./codebase.ts";
import { findDataModels } from "./data-models.ts";
import { findDependencies } from "./dependencies.ts";
import { computeEditWeight, findDependents } from "./dependents.ts";
import { type DefinitionEdit, findEdits, isBreakingEdit } from "./edits.ts";
import { findEnclosingCode } from "./enclosing-code.ts";
import { buildExcerpts, type Excerpt } from "./excerpts.ts";
import { findUses, isPossiblyExternal, type NameUse } from "./name-uses.ts";
import {
  buildMentionIndex,
  buildSymbolIndex,
  type LinePredicate,
  type MentionIndex,
} from "./symbol-index.ts";
import { findTextualMatches } from "./textual-matches.ts";
import { loadTouchedFile, type TouchedFile } from "./touched-file.ts";
import { MIN_CANDIDATE_SCORE } from "./weights.ts";
import { isBundle, toggleNamingCase } from "./words.ts";

export type RetrievalContext = {
  head: Codebase;
  base: Codebase;
  /** Whether the change, in any of its parts, added a given line. */
  isRewritten: LinePredicate;
};

export type RetrievalPart = {
  /** The diff that the part shows. */
  visibleFiles: FileChange[];
  /** The masked diff from `base` to `head` for which related code is retrieved. */
  analyzedFiles: FileChange[];
  /** Changed generated files. They are not reviewed, but their changed signatures can break handwritten callers. */
  generatedFiles: FileChange[];
  tokenBudget: number;
};

/** A part's edits and uses, and the names to search for in the head. */
type PartAnalysis = RetrievalPart & {
  touchedFiles: TouchedFile[];
  edits: DefinitionEdit[];
  nameUses: NameUse[];
  names: Set<string>;
};

/**
 * Limits per part. Only the highest-scoring edits and uses are processed, because the excerpts of the others would
 * exceed `tokenBudget`.
 */
const PART_LIMITS = { editCount: 120, useCount: 400, searchedUseCount: 200, fileCount: 100 };

/**
 * Returns, for each part, the code outside the diff that is most likely to reveal a defect, within its `tokenBudget`.
 */
export async function retrieveRelatedCode(
  retrievalContext: RetrievalContext,
  parts: RetrievalPart[],
): Promise<Excerpt[][]> {
  const analyses = await Promise.all(parts.map((part) => analyzePart(part, retrievalContext)));
  // A search decompresses the whole head regardless of its name count, so all parts share one.
  const mentionIndex = buildMentionIndex(
    await retrievalContext.head.findMentions(analyses.flatMap(({ names }) => [...names])),
  );
  // While one part waits for git or the parser, another can run.
  return pLimit(2).map(analyses, (analysis) =>
    retrievePartExcerpts(analysis, mentionIndex, retrievalContext),
  );
}

async function analyzePart(part: RetrievalPart, { head, base }: RetrievalContext): Promise<PartAnalysis> {
  const loadFiles = (files: FileChange[]): Promise<TouchedFile[]> =>
    Promise.all(part.tokenBudget > 0 ? files.map((file) => loadTouchedFile(file, head, base)) : []);
  const [touchedFiles, generatedFiles] = await Promise.all([
    loadFiles(part.analyzedFiles.filter(({ path }) => !isBundle(path))),
    loadFiles(part.generatedFiles.filter(({ path }) => !isBundle(path))),
  ]);
  const edits = [...findEdits(touchedFiles), ...findEdits(generatedFiles).filter(isBreakingEdit)]
    .toSorted((a, b) => computeEditWeight(b) - computeEditWeight(a))
    .slice(0, PART_LIMITS.editCount);
  const nameUses = findUses(touchedFiles).slice(0, PART_LIMITS.useCount);

  const searchedUses = nameUses.filter(isPossiblyExternal).slice(0, PART_LIMITS.searchedUseCount);
  const names = new Set([
    ...edits.map(({ definition }) => definition.name),
    ...searchedUses.flatMap(({ name, isDropped }) => (isDropped ? [name, toggleNamingCase(name)] : name)),
  ]);
  return { ...part, touchedFiles, edits, nameUses, names };
}

async function retrievePartExcerpts(
  { visibleFiles, tokenBudget, touchedFiles, edits, nameUses, names }: PartAnalysis,
  mentionIndex: MentionIndex,
  { head, isRewritten }: RetrievalContext,
): Promise<Excerpt[]> {
  const symbolIndex = buildSymbolIndex(mentionIndex, names, {
    head,
    isInDiff: createLinePredicate(visibleFiles, () => true),
    isRewritten,
    maxFileCount: Math.min(8 + Math.ceil(tokenBudget / 150), PART_LIMITS.fileCount),
  });
  const referenceCandidates = await Promise.all([
    findDependents(edits, symbolIndex),
    findDependencies(nameUses, symbolIndex),
    findDataModels(touchedFiles, head),
  ]);
  const candidates = [
    ...referenceCandidates.flat(),
    ...touchedFiles.flatMap(findEnclosingCode),
    ...findTextualMatches(nameUses, symbolIndex),
  ];
  const relevantCandidates = candidates.filter(
    ({ path, relevance }) => relevance >= MIN_CANDIDATE_SCORE && !isBundle(path),
  );
  const isMaskedInDiff = createLinePredicate(visibleFiles, ({ text }) => text.includes(SECRET_MASK));
  return buildExcerpts(relevantCandidates, tokenBudget, symbolIndex, isMaskedInDiff);
}

/** Returns a predicate for the head lines of `files` that satisfy `shouldInclude`. */
export function createLinePredicate(
  files: FileChange[],
  shouldInclude: (line: DiffLine) => boolean,
): LinePredicate {
  const lineNumbersByPath = new Map(
    files.map(({ path, hunks }) => [
      path,
      new Set(hunks.flatMap(({ lines }) => lines.filter(shouldInclude).map(({ newNumber }) => newNumber))),
    ]),
  );
  return (path, line) => lineNumbersByPath.get(path)?.has(line) ?? false;
}
