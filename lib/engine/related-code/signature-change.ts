import { readParenthesizedList, removeComments, splitList } from "#/lib/adapters/syntax/parameters.ts";
import type { CodeDefinition } from "#/lib/adapters/syntax/types.ts";
import { findLeadingLine } from "./leading-lines.ts";
import { listTokens } from "./tokens.ts";

/** One version of a function, with the lines of its file. */
type FunctionVersion = { definition: CodeDefinition; sourceLines: string[] };
/**
 * All fields but `name` are token lists, which are empty if absent. `typeHint` is a type that the language does not
 * enforce: a Python annotation or a JSDoc type.
 */
type FunctionParameter = { name: string; type: string; typeHint: string; defaultValue: string };
type FunctionSignature = { parameters: FunctionParameter[]; returnType: string };

/** The differences between two signatures of a function that a call can observe. */
export type SignatureChange = {
  /** The index of the first old parameter that was removed, replaced, reordered or retyped, or `Infinity`. */
  firstChangedIndex: number;
  /** The index of the last parameter whose default value changed, or -1. */
  lastChangedDefaultIndex: number;
  /** The parameter names that only one of the signatures has. */
  unmatchedNames: Set<string>;
  /** Whether `unmatchedNames` is not empty in a language with keyword arguments. */
  hasChangedKeywords: boolean;
  isReturnTypeChanged: boolean;
};

const RECEIVER_PATTERN = /^(?:(?:&\S*\s*)?(?:mut )?(?:self|cls|this)\b|[*/]$)/;
const KEYWORD_ARGUMENT_PATTERN = /^\$?(\w+)(?:\s*=(?![=>])|:(?!:))/;
const KEYWORD_ARGUMENT_PATH_PATTERN = /\.(?:py|rb|cs|php|kt|scala|swift)$/;
const JSDOC_PARAMETER_PATTERN = /@param \{(?<type>.*?)\} \[?(?<name>[\w$.]+)/g;
const TYPE_FIRST_PATH_PATTERN = /\.(?:java|cs|php|[ch](?:pp|c|h)?)$/;

/** Returns null if either parameter list cannot be read. */
export function compareSignatures(
  path: string,
  oldVersion: FunctionVersion,
  newVersion: FunctionVersion,
): SignatureChange | null {
  const [oldSignature, newSignature] = [readSignature(path, oldVersion), readSignature(path, newVersion)];
  if (!oldSignature || !newSignature) return null;
  const [oldParameters, newParameters] = [oldSignature.parameters, newSignature.parameters];
  const [oldNames, newNames] = [oldParameters.map(({ name }) => name), newParameters.map(({ name }) => name)];
  const changedIndex = oldParameters.findIndex(({ name, type, typeHint }, index) => {
    const newParameter = newParameters[index];
    if (!newParameter || !isSameOrWiderType(newParameter.type, type)) return true;
    if (name === newParameter.name) return false;
    const isMoved = newNames.includes(name) || newNames.length !== oldNames.length;
    // A new name or a new type hint alone is usually a refactoring. Both together indicate another parameter.
    const isReplaced =
      typeHint !== "" && newParameter.typeHint !== "" && !isSameOrWiderType(newParameter.typeHint, typeHint);
    return isMoved || isReplaced;
  });
  const unmatchedNames = new Set(oldNames).symmetricDifference(new Set(newNames));
  return {
    firstChangedIndex: changedIndex < 0 ? Number.POSITIVE_INFINITY : changedIndex,
    lastChangedDefaultIndex: newParameters.findLastIndex(({ name, defaultValue }) =>
      oldParameters.some(
        (oldParameter) =>
          oldParameter.name === name &&
          oldParameter.defaultValue &&
          oldParameter.defaultValue !== defaultValue,
      ),
    ),
    unmatchedNames,
    hasChangedKeywords: unmatchedNames.size > 0 && KEYWORD_ARGUMENT_PATH_PATTERN.test(path),
    isReturnTypeChanged: oldSignature.returnType !== newSignature.returnType,
  };
}

/** Whether `change` affects no call that matches the arity. */
export function isCompatibleChange(change: SignatureChange): boolean {
  return (
    change.firstChangedIndex === Number.POSITIVE_INFINITY &&
    change.lastChangedDefaultIndex < 0 &&
    !change.hasChangedKeywords &&
    !change.isReturnTypeChanged
  );
}

/** Whether `change` affects a call with `callArguments`, apart from their count. */
export function isAffectedCall(change: SignatureChange, callArguments: string[]): boolean {
  const keywords = callArguments.flatMap((argument) => KEYWORD_ARGUMENT_PATTERN.exec(argument)?.[1] ?? []);
  const positionalCount = callArguments.length - keywords.length;
  return (
    change.isReturnTypeChanged ||
    positionalCount > change.firstChangedIndex ||
    positionalCount <= change.lastChangedDefaultIndex ||
    keywords.some((keyword) => change.unmatchedNames.has(keyword))
  );
}

/** Whether `newType` equals `oldType`, or widens it with a union member or an optional field. Both are token lists. */
function isSameOrWiderType(newType: string, oldType: string): boolean {
  const countAlternatives = (type: string): number => type.split(/[|?]/).length;
  return (
    newType === oldType ||
    (countAlternatives(newType) > countAlternatives(oldType) &&
      new Set(oldType.split(" ")).isSubsetOf(new Set(newType.split(" "))))
  );
}

function readSignature(path: string, { definition, sourceLines }: FunctionVersion): FunctionSignature | null {
  const header = removeComments(sourceLines.slice(definition.nameLine - 1, definition.headerEnd).join("\n"));
  const listStartIndex = header.indexOf("(", header.indexOf(definition.name));
  const parameterList = readParenthesizedList([header], 0, listStartIndex);
  if (!parameterList) return null;
  const prefix = header.slice(0, listStartIndex);
  const [suffix = ""] = header
    .slice(listStartIndex + parameterList.text.length + 2)
    .split(/\{|=>|;|\bwhere\b/);
  const parameters = splitList(parameterList.text).filter((text) => !RECEIVER_PATTERN.test(text));
  const jsdocTypesByName = readJsdocTypes({ definition, sourceLines });
  return {
    parameters: parameters.map((text) => readParameter(path, text, jsdocTypesByName)),
    returnType: `${/\basync\b/.test(prefix)} ${listTokens([readReturnType(path, prefix, suffix)]).join(" ")}`,
  };
}

/** `prefix` and `suffix` are the text of the header before and after the parameter list. */
function readReturnType(path: string, prefix: string, suffix: string): string {
  if (path.endsWith(".py")) return "";
  if (TYPE_FIRST_PATH_PATTERN.test(path)) return /(\S+)\s+\S+$/.exec(prefix)?.[1] ?? "";
  // The name of a Go result is local to the function.
  return path.endsWith(".go") ? suffix.replace(/[(,]\s*\w+ (?=\S)|[(),]/g, " ") : suffix;
}

/** Returns the type of each `@param` tag in the function's doc comment, by parameter name. */
function readJsdocTypes({
  definition: { start, nameLine },
  sourceLines,
}: FunctionVersion): Map<string, string> {
  const comment = sourceLines.slice(findLeadingLine(sourceLines, start) - 1, nameLine).join("\n");
  return new Map(
    comment
      .matchAll(JSDOC_PARAMETER_PATTERN)
      .map(({ groups: { name = "", type = "" } = {} }) => [name, type]),
  );
}

function readParameter(path: string, text: string, jsdocTypesByName: Map<string, string>): FunctionParameter {
  const [, declaration = "", defaultValue = ""] = /^(.*?)(?:=(?!>)([^}]*|\s*\{.*))?$/s.exec(text) ?? [];
  const pattern = TYPE_FIRST_PATH_PATTERN.test(path)
    ? /^(?:final )?(?<type>.*?)(?<name>\w+)\s*$/s
    : /^(?:mut |private |public |protected |readonly )*(?<name>[*.]*[\w$]+|\{.*?\}|\[.*?\])\??:?(?<type>.*)$/s;
  const { name = declaration, type = "" } = pattern.exec(declaration)?.groups ?? {};
  const isPython = path.endsWith(".py");
  return {
    name,
    type: isPython ? "" : listTokens([type]).join(" "),
    typeHint: listTokens([isPython ? type : (jsdocTypesByName.get(name) ?? "")]).join(" "),
    defaultValue: listTokens([defaultValue]).join(" "),
  };
}
