import type { CodeDefinition } from "#/lib/adapters/syntax/types.ts";
import type { DiffLine } from "#/lib/domain/diff/change.ts";
import { hasNetAddition } from "./tokens.ts";

const FAILURE_PATTERN = /\b(?:throw|raise|panic|bail)\b|\breturn(?: (?:null|undefined|None|Err)\b|;?\s*$)/;

/**
 * Whether `changedLines` give a function an additional statement that throws, or returns an error or no value. Other
 * edits of a body rarely affect a caller.
 */
export function hasNewFailurePath({ kind, name, owner }: CodeDefinition, changedLines: DiffLine[]): boolean {
  // A constructor has the name of its type, whose other references are unaffected.
  if (kind !== "function" || name === owner) return false;
  return hasNetAddition(changedLines, (text) => Number(FAILURE_PATTERN.test(text)));
}
