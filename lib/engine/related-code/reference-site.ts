import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import {
  findEnclosingDefinition,
  getQualifiedName,
  isInScope,
  isPrototype,
} from "#/lib/adapters/syntax/outline.ts";
import type { CallSite, CodeDefinition, LineSpan, Outline } from "#/lib/adapters/syntax/types.ts";
import { exceedsRemovedArity, readCallArguments, scoreArityMismatch } from "./arity-mismatch.ts";
import type { SourceFile } from "./codebase.ts";
import { type DefinitionEdit, isBreakingEdit } from "./edits.ts";
import { isAffectedCall } from "./signature-change.ts";
import { buildDefinitionRanges, buildSiteRanges, type SnippetCandidate } from "./snippet-candidate.ts";
import type { LinePredicate } from "./symbol-index.ts";
import { MAX_WHOLE_LINES, SITE_WEIGHTS } from "./weights.ts";
import { createTestLinePredicate, hasWord, isDistinctive, isTest } from "./words.ts";

/** A line outside the diff that contains the name of an edited definition. */
export type ReferenceSite = SearchHit & {
  edit: DefinitionEdit;
  /** The definition's name, or the alias that the file imports it under. */
  name: string;
  isResolved: boolean;
  /** Whether the site is unresolved, and is equally likely to refer to a member of another type. */
  isAmbiguous: boolean;
  score: number;
  /** The factor in `score` that was estimated from the line alone. `analyzeSite` replaces it. */
  arityFactor: number;
};

/** `buildRanges` takes the final score, which depends on the other sites. */
export type AnalyzedSite = ReferenceSite & {
  reason: string;
  buildRanges(score: number): SnippetCandidate["ranges"];
};

const EDIT_DESCRIPTIONS = {
  removed: "which the change removes",
  moved: "which the change moves to another file",
  signature: "whose signature changed",
  body: "which changed",
};

const MAX_CALL_LINES = 30;

/** Rescores `referenceSite`, using `outline` to classify it as a declaration, a call or another reference. */
export function analyzeSite(
  referenceSite: ReferenceSite,
  outline: Outline,
  file: SourceFile,
  isInDiff: LinePredicate,
): AnalyzedSite {
  const { lines: sourceLines } = file;
  const { path, line, name, edit, isResolved } = referenceSite;
  const { kind } = edit.definition;
  const editDescription = `${getQualifiedName(edit.definition)}, ${describeEdit(edit)}`;
  const enclosingDefinition = findEnclosingDefinition(outline, line);

  const sameNameDefinition = outline.definitions.find(
    (symbol) => symbol.name === name && symbol.nameLine === line,
  );
  if (sameNameDefinition)
    return toDeclarationSite(
      referenceSite,
      sameNameDefinition,
      sourceLines,
      `has the same name as ${editDescription}`,
      scoreDeclarationSimilarity(sameNameDefinition, edit, file, outline),
    );
  if (kind === "type" && enclosingDefinition?.kind === "type" && line <= enclosingDefinition.headerEnd)
    return toDeclarationSite(
      referenceSite,
      enclosingDefinition,
      sourceLines,
      `${enclosingDefinition.name} ${isResolved ? "builds" : "may build"} on ${editDescription}`,
      // A long subtype would be shown only as its header.
      edit.changeKind === "signature" ||
        enclosingDefinition.end - enclosingDefinition.start >= MAX_WHOLE_LINES.type
        ? 0
        : SITE_WEIGHTS.subtype,
    );

  const call = outline.calls.find((symbol) => symbol.name === name && symbol.nameLine === line);
  const siteRange = call
    ? { start: Math.max(call.start, line - 3), end: Math.min(call.end, line + MAX_CALL_LINES) }
    : { start: line, end: line };
  const verb = isTest(path) ? "test" : call ? "call" : "use";
  // A call to a type constructs it, which is where a new field can be missing.
  const isTypeBodyEdit = kind === "type" && edit.changeKind === "body";
  const arityFactor = scoreArityMismatch(call?.argumentCount ?? null, edit);
  const weight = isTypeBodyEdit ? SITE_WEIGHTS.construction : arityFactor;
  const isBroken = arityFactor > 1 || edit.changeKind === "removed" || edit.changeKind === "moved";
  const isRelevant =
    isAffectedSite({ ...referenceSite, arityFactor }, call, outline, sourceLines) &&
    (isBroken || !createTestLinePredicate(file)(line));
  return {
    ...referenceSite,
    arityFactor,
    score:
      (referenceSite.score / referenceSite.arityFactor) *
      (isRelevant ? weight : 0) *
      (isShadowedByLocalDefinition(referenceSite, outline) ? SITE_WEIGHTS.shadowed : 1),
    reason: `${enclosingDefinition ? `${enclosingDefinition.name} ` : ""}${isResolved ? `${verb}s` : `may ${verb}`} ${editDescription}`,
    buildRanges: (score) =>
      buildSiteRanges(
        siteRange,
        findContextBounds(
          referenceSite,
          enclosingDefinition ?? (call ? { start: 1, end: sourceLines.length } : siteRange),
          isInDiff,
        ),
        score,
      ),
  };
}

/** Returns the lines of `range` around the site up to the adjacent hunks, beyond which they would be fragments. */
function findContextBounds(
  { path, line }: ReferenceSite,
  range: LineSpan,
  isInDiff: LinePredicate,
): LineSpan {
  const bounds = { start: line, end: line };
  while (bounds.start > range.start && !isInDiff(path, bounds.start - 1)) bounds.start--;
  while (bounds.end < range.end && !isInDiff(path, bounds.end + 1)) bounds.end++;
  return bounds;
}

/** Whether `edit` can affect the reference at `line`. `call` is the call at the site, if it is one. */
function isAffectedSite(
  { line, text, name, edit, isResolved, isAmbiguous, arityFactor }: ReferenceSite,
  call: CallSite | undefined,
  { definitions }: Outline,
  sourceLines: string[],
): boolean {
  const { definition, changeKind, signatureChange } = edit;
  if (changeKind === "moved") return true;
  if (changeKind === "removed") {
    const isCompatibleCall = call && !exceedsRemovedArity(call.argumentCount ?? 0, edit);
    // A variable in another scope can have the name of a local function.
    return (
      (isResolved && !definition.isLocal) ||
      (!isAmbiguous && (definition.kind !== "function" || Boolean(isCompatibleCall)))
    );
  }
  const isOutOfScope =
    definition.isLocal && !text.includes(`.${name}`) && !isInScope(definition, line, definitions);
  if (isOutOfScope) return false;
  if (arityFactor !== 1) return arityFactor > 1;
  if (isAmbiguous) return false;
  if (definition.kind === "value") return isResolved;
  if (!call) return false;
  if (changeKind === "body") return true;
  // JSX passes its attributes as one argument.
  const callArguments = readCallArguments(sourceLines.slice(line - 1, call.end), name) ?? ["props"];
  return signatureChange !== null && isAffectedCall(signatureChange, callArguments);
}

/** Describes `changeKind`. The text for a removed field is qualified, because other objects may still set that key. */
function describeEdit({ changeKind, definition: { kind, owner } }: DefinitionEdit): string {
  const isField = kind === "value" && owner !== null;
  return changeKind === "removed" && isField
    ? `${EDIT_DESCRIPTIONS.removed} in one place`
    : EDIT_DESCRIPTIONS[changeKind];
}

/** Scores the header of `definition` with the full site score, and its body like any other related definition. */
function toDeclarationSite(
  referenceSite: ReferenceSite,
  definition: CodeDefinition,
  sourceLines: string[],
  reason: string,
  weight: number,
): AnalyzedSite {
  const buildRanges: AnalyzedSite["buildRanges"] = (score) => [
    {
      start: definition.nameLine,
      end: Math.min(definition.headerEnd, definition.nameLine + MAX_CALL_LINES),
      score,
    },
    ...buildDefinitionRanges(definition, sourceLines, Math.min(score, 1) * SITE_WEIGHTS.declarationBody),
  ];
  return {
    ...referenceSite,
    score: (referenceSite.score / referenceSite.arityFactor) * weight,
    reason,
    buildRanges,
  };
}

/**
 * Whether the file at `path` has its own definition of the edited name, and `text` is not a member access on another
 * object.
 */
function isShadowedByLocalDefinition({ path, text, edit }: ReferenceSite, { definitions }: Outline): boolean {
  const { name } = edit.definition;
  const isEditedFile = path === edit.path && edit.changeKind !== "removed";
  if (
    isEditedFile ||
    edit.changeKind === "moved" ||
    !definitions.some((symbol) => isShadowingDefinition(symbol, edit))
  )
    return false;
  const memberAccessPattern = new RegExp(String.raw`(?<!\b(?:this|self))(?:\.|->|::)${name}\b`);
  return !memberAccessPattern.test(text);
}

/**
 * Whether a definition of `name` shadows the edited `definition`. A method may be an override, and a function without a
 * body may be a prototype, so neither counts.
 */
function isShadowingDefinition(
  { name, kind, owner, end, headerEnd }: CodeDefinition,
  { definition }: DefinitionEdit,
): boolean {
  if (name !== definition.name || kind !== definition.kind) return false;
  return kind !== "function" || (owner === null && end > headerEnd);
}

/**
 * Returns a weight above 0 if `declaration` is an override or a prototype of `edit.definition`, whose signature it must
 * match. Two free functions with bodies score 0.
 */
function scoreDeclarationSimilarity(
  declaration: CodeDefinition,
  edit: DefinitionEdit,
  file: SourceFile,
  outline: Outline,
): number {
  const definitions = [declaration, edit.definition];
  if (definitions.some(({ kind }) => kind !== "function")) return 0;
  if (!isBreakingEdit(edit)) return 0;
  if (edit.isObjectMember || exceedsRemovedArity(declaration.arity?.min ?? 0, edit)) return 0;
  const { owner } = edit.definition;
  if ((owner === null) !== (declaration.owner === null)) return 0;
  // An indirect subtype does not name the supertype in its header, so there a distinctive name is the evidence.
  const subtype = outline.definitions.findLast(
    ({ kind, start }) => kind === "type" && start <= declaration.start,
  );
  const header = subtype ? file.lines.slice(subtype.start - 1, subtype.headerEnd).join("\n") : "";
  const canOverride =
    owner !== null &&
    owner !== declaration.owner &&
    (hasWord(header, owner) || (isDistinctive(declaration.name) && file.hasWord(owner)));
  // A prototype and its implementation need not name each other.
  const isImplicitPair = definitions.some(isPrototype) && (edit.changeKind !== "removed" || owner === null);
  return canOverride || isImplicitPair ? SITE_WEIGHTS.overrideOrPrototype : 0;
}
