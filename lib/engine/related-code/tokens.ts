import type { DiffLine } from "#/lib/domain/diff/change.ts";
import { isComment, isStopWord } from "./words.ts";

const BRANCH_PATTERN = /^\s*(?:\} )?(?:if|elif|elsif|else|unless|for|while|switch|match|case)\b/;
const TOKEN_PATTERN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?<=\s)(?:\/\/|# ).*|\w+|\S/g;
const TRAILING_PUNCTUATION_PATTERN = /,(?=\n\s*[)\]}])|;$/gm;
/** Matches the text before an assignment operator, excluding comparisons and arrows. */
const ASSIGNMENT_TARGET_PATTERN = /^([^=("']*?)\s(?:[-+*/|&?:]{1,2})?=(?:\s|$)/;
/** A Go method's receiver conventionally has a name of one or two letters. */
const KEY_OR_NON_SELF_MEMBER_PATTERN = /^\s*\w+: (?=.*[,{[]$)|(?<!\b(?:this|self|\w\w?)|\.)\.\w+/g;

/** Returns the tokens of `lines` without comments, trailing punctuation and quote style. A string literal is one token. */
export function listTokens(lines: string[]): string[] {
  const code = lines.filter((line) => !isComment(line)).join("\n");
  return (code.replace(TRAILING_PUNCTUATION_PATTERN, "").match(TOKEN_PATTERN) ?? [])
    .filter((token) => !token.startsWith("//") && !token.startsWith("# "))
    .map((token) => (token.length > 1 && token.startsWith("'") ? `"${token.slice(1, -1)}"` : token));
}

/** Returns the tokens whose number of occurrences differs between the removed and the added `changedLines`. */
export function findAlteredTokens(changedLines: Pick<DiffLine, "kind" | "text">[]): Set<string> {
  const netCountsByToken = new Map<string, number>();
  for (const { kind, text } of changedLines)
    for (const token of listTokens([text]))
      netCountsByToken.set(token, (netCountsByToken.get(token) ?? 0) + (kind === "added" ? 1 : -1));
  return new Set(netCountsByToken.keys().filter((token) => netCountsByToken.get(token) !== 0));
}

/** Whether the added `changedLines` have a higher total of `countMatches` than the removed ones. */
export function hasNetAddition(
  changedLines: Pick<DiffLine, "kind" | "text">[],
  countMatches: (text: string) => number,
): boolean {
  return (
    changedLines.reduce((sum, { kind, text }) => sum + (kind === "added" ? 1 : -1) * countMatches(text), 0) >
    0
  );
}

export function isBranch(line: string): boolean {
  return BRANCH_PATTERN.test(line);
}

/** Returns the identifiers of `line`, excluding keywords and built-in names. */
export function listIdentifiers(line: string): string[] {
  return listTokens([line]).filter((token) => /^[A-Za-z_]/.test(token) && !isStopWord(token));
}

/** Returns the identifiers of `line`, excluding object keys and members of objects other than the method's receiver. */
export function listVariables(line: string): string[] {
  return listIdentifiers(line.replace(KEY_OR_NON_SELF_MEMBER_PATTERN, " "));
}

/** Returns the variables and fields that `line` assigns. A receiver, as `cart` in `cart.total = 1`, is excluded. */
export function listAssignedNames(line: string): string[] {
  const assignmentTarget = ASSIGNMENT_TARGET_PATTERN.exec(line)?.[1] ?? "";
  return listIdentifiers(assignmentTarget.replace(/\w+\.|: [^{}]*$/g, ""));
}
