import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import { readCallArguments, scoreArityMismatch } from "./arity-mismatch.ts";
import { isInDocstring } from "./docstrings.ts";
import type { DefinitionEdit } from "./edits.ts";
import { isImport } from "./imports/import-lines.ts";
import { isSameLanguage, isSchema } from "./languages.ts";
import { memoizeByKey } from "./memoize.ts";
import { computePathProximity, isQualifiedByOtherType, isQualifiedByOwner } from "./reference-probability.ts";
import { analyzeSite, type ReferenceSite } from "./reference-site.ts";
import { listMentionsWithAliases, resolveSite } from "./resolve-site.ts";
import { type SnippetCandidate, sortByScore } from "./snippet-candidate.ts";
import { limitToFirstFiles, type SymbolIndex } from "./symbol-index.ts";
import {
  DEPENDENT_WEIGHTS,
  EDIT_WEIGHTS,
  MIN_WEAK_SITE_SCORE,
  REPETITION_DIVISORS,
  SITE_LIMITS,
} from "./weights.ts";
import { isDistinctive, isStopWord, isTest } from "./words.ts";

const MIN_SITES_PER_EDIT = 30;

export function computeEditWeight({ path, changeKind, definition }: DefinitionEdit): number {
  return (
    EDIT_WEIGHTS[definition.kind][changeKind] *
    (isTest(path) ? DEPENDENT_WEIGHTS.editInTestFile : 1) *
    (definition.isLocal ? DEPENDENT_WEIGHTS.localDefinition : 1)
  );
}

/** Returns the callers, other references, implementations and tests of the definitions in `edits`. */
export async function findDependents(
  edits: DefinitionEdit[],
  symbolIndex: SymbolIndex,
): Promise<SnippetCandidate[]> {
  const candidateSites = await Promise.all(edits.map((edit) => findCandidateSites(edit, symbolIndex)));
  // Reading a file is much cheaper than parsing it, and shows whether it can refer to the definition.
  const resolvedSites = await Promise.all(
    limitToFirstFiles(sortByScore(candidateSites.flat()), symbolIndex.maxFileCount * 4).map((referenceSite) =>
      resolveSite(referenceSite, symbolIndex),
    ),
  );
  const relevantSites = resolvedSites
    .flat()
    .filter(({ score }) => score >= DEPENDENT_WEIGHTS.minScoreToParse);
  const analyzedSites = await Promise.all(
    limitToFirstFiles(applyRepetitionPenalty(relevantSites), symbolIndex.maxFileCount).map(
      async ({ referenceSite }) => {
        const file = await symbolIndex.head.readFile(referenceSite.path);
        return isInDocstring(file, referenceSite.line)
          ? []
          : analyzeSite(
              referenceSite,
              await symbolIndex.head.loadOutline(referenceSite.path),
              file,
              symbolIndex.isInDiff,
            );
      },
    ),
  );
  return applyRepetitionPenalty(limitSitesPerEdit(analyzedSites.flat().filter(({ score }) => score > 0)))
    .filter(({ referenceSite, score }) => score >= getMinSiteScore(referenceSite))
    .map(({ referenceSite: { path, reason, buildRanges }, score }) => ({
      path,
      reason,
      relevance: score,
      ranges: buildRanges(score),
    }));
}

/**
 * Returns the minimum score of a reference site. It is above 0 if `changeKind` is `body`, which rarely breaks a
 * reference, or if `name` is common and unresolved, and so is rarely a reference.
 */
function getMinSiteScore({ edit: { changeKind }, name, isResolved }: ReferenceSite): number {
  const isWeakSite = changeKind === "body" || (!isResolved && !isDistinctive(name));
  return isWeakSite ? MIN_WEAK_SITE_SCORE[isResolved ? "resolved" : "unresolved"] : 0;
}

async function findCandidateSites(edit: DefinitionEdit, symbolIndex: SymbolIndex): Promise<ReferenceSite[]> {
  const { isLocal } = edit.definition;
  const editWeight = computeEditWeight(edit);
  const getProximity = memoizeByKey((path) => computePathProximity(path, edit.path));
  const referenceSites = (await listMentionsWithAliases(edit.definition.name, symbolIndex))
    .filter(({ path }) => isSchema(edit.path) || isSameLanguage(path, edit.path))
    .filter(({ path, line }) => !symbolIndex.isInDiff(path, line) && (!isLocal || path === edit.path))
    .filter((hit) => !isSelfReference(hit, edit))
    .map(({ path, line, text, name }) => {
      const weight =
        (isTest(path) ? DEPENDENT_WEIGHTS.testFile : 1) *
        (symbolIndex.isRewritten(path, line) ? DEPENDENT_WEIGHTS.rewrittenLine : 1);
      const arityFactor = scoreArityMismatch(readCallArguments([text], name)?.length ?? null, edit);
      const hasOtherOwner =
        symbolIndex.countDefiningFiles(name) > 1 && isQualifiedByOtherType({ path, text }, edit.definition);
      const likelihood =
        scoreLineRelevance(text, name, edit) *
        getProximity(path) *
        (hasOtherOwner ? DEPENDENT_WEIGHTS.otherOwner[edit.changeKind] : 1);
      const score = editWeight * weight * likelihood * arityFactor;
      return { path, line, text, name, edit, arityFactor, score, isResolved: false, isAmbiguous: false };
    })
    .filter(({ score }) => score >= DEPENDENT_WEIGHTS.minScoreToParse);
  return sortByScore(referenceSites).slice(0, Math.ceil(10 * editWeight) + MIN_SITES_PER_EDIT);
}

/**
 * Whether `line` of `path` is in the file that `edit` moved, on the definition's name line, or in its edited body. A
 * recursive call after a signature change does not count, because it can use the old signature.
 */
function isSelfReference({ path, line }: SearchHit, edit: DefinitionEdit): boolean {
  return (
    path === edit.path &&
    (edit.changeKind === "moved" ||
      edit.newDefinitions.some(
        ({ nameLine, end }) =>
          nameLine === line || (edit.changeKind === "body" && nameLine < line && line <= end),
      ))
  );
}

/** Scores how likely the edit of the definition `name` is to break `line`. */
function scoreLineRelevance(
  line: string,
  name: string,
  { changeKind, definition: { kind, owner } }: DefinitionEdit,
): number {
  if (changeKind === "moved") return isImport(line) ? 1 : DEPENDENT_WEIGHTS.nonImportOfMoved;
  const isCalled = [`${name}(`, `${name}<`, `<${name}`].some((callPrefix) => line.includes(callPrefix));
  if (!isCalled && isImport(line)) return changeKind === "removed" ? DEPENDENT_WEIGHTS.importOfRemoved : 0;
  if (isQualifiedByOwner(line, { name, owner })) return DEPENDENT_WEIGHTS.qualifiedByOwner;
  const isCommonName = isStopWord(name) || (kind === "value" && owner !== null && !isDistinctive(name));
  return (
    (isCommonName ? DEPENDENT_WEIGHTS.commonName : 1) *
    (kind !== "function" || isCalled ? 1 : DEPENDENT_WEIGHTS.uncalledFunction)
  );
}

/**
 * Limits the `referenceSites` of each edit to `SITE_LIMITS`. If an edit changed only a body and has over
 * `SITE_LIMITS.compatibleSiteCount` sites, all are dropped, because a subset would be arbitrary.
 */
function limitSitesPerEdit<SiteType extends ReferenceSite>(referenceSites: SiteType[]): SiteType[] {
  return [...Map.groupBy(sortByScore(referenceSites), ({ edit }) => edit)].flatMap(
    ([{ changeKind }, editSites]) => {
      if (changeKind === "body") return editSites.length > SITE_LIMITS.compatibleSiteCount ? [] : editSites;
      const { broken: brokenSites = [], affected: affectedSites = [] } = Object.groupBy(
        editSites,
        ({ arityFactor, isResolved }) =>
          arityFactor > 1 || (isResolved && changeKind !== "signature") ? "broken" : "affected",
      );
      return [
        ...brokenSites.slice(0, SITE_LIMITS.brokenSiteCount),
        ...affectedSites.slice(0, SITE_LIMITS.affectedSiteCount),
      ];
    },
  );
}

/** Lowers the score of each additional reference to one definition, and more so within one file. */
function applyRepetitionPenalty<SiteType extends ReferenceSite>(
  referenceSites: SiteType[],
): { referenceSite: SiteType; path: string; score: number }[] {
  const pathsByEdit = new Map<DefinitionEdit, string[]>();
  const penalizedSites = sortByScore(referenceSites).map((referenceSite) => {
    const paths = pathsByEdit.get(referenceSite.edit) ?? [];
    const penalty =
      paths.length / REPETITION_DIVISORS.anyFile +
      paths.filter((path) => path === referenceSite.path).length / REPETITION_DIVISORS.sameFile;
    pathsByEdit.set(referenceSite.edit, [...paths, referenceSite.path]);
    return { referenceSite, path: referenceSite.path, score: referenceSite.score / (1 + penalty) };
  });
  return sortByScore(penalizedSites);
}
