import type { SearchHit } from "#/lib/adapters/git/snapshot.ts";
import { isBreakingEdit } from "./edits.ts";
import { listAccesses } from "./receivers.ts";
import {
  computePathProximity,
  estimateReferenceProbability,
  isQualifiedByOwner,
  scoreReceiverType,
} from "./reference-probability.ts";
import type { ReferenceSite } from "./reference-site.ts";
import {
  isMember,
  isUnexportedGoName,
  resolveReference,
  selectStrongestResolution,
} from "./resolve-reference.ts";
import type { SymbolIndex } from "./symbol-index.ts";
import { UNRESOLVED_MATCH_THRESHOLDS } from "./weights.ts";
import { hasWord, isComment, isDistinctive } from "./words.ts";

/** A line that contains `name`, which is a definition's name or an alias of it. */
type Mention = SearchHit & { name: string };

const MAX_ALIASING_FILES = 20;

/**
 * Returns the mentions of `name`, and the uses of `alias` in each file that has `name as alias`, which a search for
 * `name` misses.
 */
export async function listMentionsWithAliases(
  name: string,
  { head, listMentions }: SymbolIndex,
): Promise<Mention[]> {
  const searchHits = listMentions(name);
  const aliasingHits = searchHits
    .filter(({ text }) => text.includes(`${name} as `))
    .slice(0, MAX_ALIASING_FILES);
  const aliasMentionPromises = [...new Set(aliasingHits.map(({ path }) => path))].map(async (path) => {
    const [{ lines }, bindings] = await Promise.all([
      head.readFile(path),
      (await head.loadResolver()).listBindings(path),
    ]);
    const alias = bindings.find(
      ({ members, localName }) => members.at(-1) === name && localName !== name,
    )?.localName;
    if (!alias || alias === "default") return [];
    return lines.flatMap((text, index) =>
      hasWord(text, alias) && !isComment(text) ? [{ path, line: index + 1, text, name: alias }] : [],
    );
  });
  return [
    ...searchHits.map(({ path, line, text }) => ({ path, line, text, name })),
    ...(await Promise.all(aliasMentionPromises)).flat(),
  ];
}

/**
 * Returns `referenceSite` with its resolution, or an empty array if its name refers, or probably refers, to another
 * definition.
 */
export async function resolveSite(
  referenceSite: ReferenceSite,
  { head, countDefiningFiles }: SymbolIndex,
): Promise<ReferenceSite[]> {
  const { text, name, edit } = referenceSite;
  const [file, resolver] = await Promise.all([head.readFile(referenceSite.path), head.loadResolver()]);
  if (file.isInImportList(referenceSite.line) && edit.changeKind !== "moved" && edit.changeKind !== "removed")
    return [];
  if (await isOwnMemberOfOtherType(referenceSite, head)) return [];
  const paths = new Set(edit.changeKind === "moved" ? [edit.oldPath] : [edit.path, edit.oldPath]);
  const resolution = selectStrongestResolution(
    await Promise.all(
      [...paths].map((path) =>
        resolveReference(resolver, { file, text, name }, { ...edit.definition, path }),
      ),
    ),
  );
  if (resolution === "resolved") return [{ ...referenceSite, isResolved: true }];
  // Where imports are resolved, a match by name alone is too weak for an edit that preserves the signature.
  const isResolutionRequired = edit.changeKind === "body" && resolver.hasModuleSystem(referenceSite.path);
  if (resolution === "unrelated" || isResolutionRequired) return [];

  const isQualified = isQualifiedByOwner(text, edit.definition);
  const nameProbability = isQualified
    ? computePathProximity(referenceSite.path, edit.path)
    : estimateReferenceProbability(file, { ...edit.definition, path: edit.path }, countDefiningFiles(name));
  const probability =
    nameProbability * scoreReceiverType({ file, text, name }, referenceSite.line, edit.definition.owner);
  const isLikely =
    isBreakingEdit(edit) && edit.definition.kind !== "value"
      ? probability * Math.max(referenceSite.arityFactor, 1) >=
        UNRESOLVED_MATCH_THRESHOLDS.minProbabilityAfterBreakingEdit
      : probability >= UNRESOLVED_MATCH_THRESHOLDS.minProbability;
  // A library can define a common name too, but its unexported Go methods cannot be called from this repository.
  const isUnexportedCall = isUnexportedGoName(edit.path, name) && text.includes(`.${name}(`);
  const isUnique =
    (isDistinctive(name) || isUnexportedCall) &&
    countDefiningFiles(name) <= (edit.changeKind === "removed" ? 0 : 1);
  const isAmbiguous = isMember(edit.definition) && !isQualified && !isUnique;
  return isLikely ? [{ ...referenceSite, isAmbiguous, score: referenceSite.score * probability }] : [];
}

/** Whether the site is `self.name` in a type that defines `name` itself, and is not the type that the change edited. */
async function isOwnMemberOfOtherType(
  { path, line, text, name, edit }: ReferenceSite,
  head: SymbolIndex["head"],
): Promise<boolean> {
  const accesses = listAccesses(text, name);
  const isSelfAccess =
    accesses.length > 0 && accesses.every(({ kind }) => kind === "self") && !hasWord(text, "super");
  if (!isSelfAccess || !edit.definition.owner) return false;
  const { definitions } = await head.loadOutline(path);
  const owner = definitions.findLast(
    (definition) => definition.owner && definition.start <= line && line <= definition.end,
  )?.owner;
  return (
    Boolean(owner) &&
    owner !== edit.definition.owner &&
    definitions.some((definition) => definition.owner === owner && definition.name === name)
  );
}
