import { readParenthesizedList, splitList } from "#/lib/adapters/syntax/parameters.ts";
import type { CodeDefinition } from "#/lib/adapters/syntax/types.ts";
import type { DefinitionEdit } from "./edits.ts";
import { ARITY_WEIGHTS } from "./weights.ts";
import { findWordIndex } from "./words.ts";

const JAVASCRIPT_PATH_PATTERN = /\.[cm]?jsx?$/;

/** Returns the weight of a call with `argumentCount` arguments, which is highest if only the old arity matches. */
export function scoreArityMismatch(
  argumentCount: number | null,
  { path, changeKind, oldDefinitions, newDefinitions }: DefinitionEdit,
): number {
  if (argumentCount === null || changeKind === "moved") return 1;
  const matchesOldArity = matchesArity(oldDefinitions, argumentCount);
  if (matchesArity(newDefinitions, argumentCount))
    return changeKind === "signature" && !matchesOldArity ? ARITY_WEIGHTS.newOnly : 1;
  if (changeKind === "removed") return matchesOldArity ? 1 : ARITY_WEIGHTS.notRemovedSignature;
  if (matchesOldArity) return ARITY_WEIGHTS.oldOnly;
  // JavaScript permits omitting trailing arguments, so such a call is no evidence of another callee.
  const hasOmittedArguments =
    JAVASCRIPT_PATH_PATTERN.test(path) &&
    oldDefinitions.some(({ arity }) => arity && argumentCount < arity.min);
  return hasOmittedArguments && changeKind === "signature" ? 1 : ARITY_WEIGHTS.neither;
}

/** Whether one of `definitions` accepts `argumentCount` arguments. An unknown count matches any arity. */
export function matchesArity(definitions: CodeDefinition[], argumentCount: number | null): boolean {
  return definitions.some(
    ({ arity }) =>
      !arity || argumentCount === null || (arity.min <= argumentCount && argumentCount <= arity.max),
  );
}

/** Returns the arguments of a call to `name` that starts on the first of `lines` and ends within them, or null. */
export function readCallArguments(lines: string[], name: string): string[] | null {
  const [line = ""] = lines;
  const column = findWordIndex(line, name) + name.length;
  const argumentList = line[column] === "(" ? readParenthesizedList(lines, 0, column) : null;
  return argumentList && splitList(argumentList.text);
}

/** Whether `argumentCount` exceeds the arity of the removed function, so that the callee is another function. */
export function exceedsRemovedArity(
  argumentCount: number,
  { changeKind, oldDefinitions }: DefinitionEdit,
): boolean {
  return changeKind === "removed" && oldDefinitions.every(({ arity }) => arity && argumentCount > arity.max);
}
