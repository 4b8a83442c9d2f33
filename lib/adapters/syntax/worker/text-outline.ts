import {
  computeArity,
  normalizeSignature,
  readParenthesizedList,
  splitList,
} from "#/lib/adapters/syntax/parameters.ts";
import type { CallSite, CodeDefinition, Outline } from "#/lib/adapters/syntax/types.ts";

const MODIFIERS_PATTERN = String.raw`^\s*(?:[\w@]+\s+){0,4}?`;
const FUNCTION_PATTERN = new RegExp(
  String.raw`${MODIFIERS_PATTERN}(?:function|func?|fn|defp?|defmacro|sub|proc|procedure|rpc)\s+(?:<[^>]*>\s*)?(?:\w+[.:])*(\w+)|^(\w+)\(\)\s*\{`,
  "i",
);
const TYPE_PATTERN = new RegExp(
  String.raw`${MODIFIERS_PATTERN}(?:class|interface|struct|enum|trait|protocol|object|type|typealias|defmodule|model|message|service|contract|input|table|view)\s+(?:if not exists\s+)?(?:"?\w+"?\.)*["\x60]?(\w+)["\x60]?\s*(?:$|[{(<:=[]|(?:extends|implements|with|is|as|do)\b)`,
  "i",
);
const CONSTANT_PATTERN = /^\s?(?:\w+\s+){0,3}?(?:(?:const|let|va[lr])\s+(\w+)|([A-Z][A-Z\d_]+)\s*[:?]?=)/;
const COMMENT_PATTERN = /^\s*(?:\/\/|\/?\*|#|--|;)/;
const BLOCK_END_PATTERN = /^\s*(?:[)\]}]|end\b)/;

const MAX_LINE_CHARACTERS = 400;
const MAX_CALLS_PER_LINE = 6;

/** A fallback for languages without a grammar: a definition starts at a keyword and ends at a dedent. */
export function buildOutlineFromText(text: string): Outline {
  const lines = text.split("\n").map((line) => line.slice(0, MAX_LINE_CHARACTERS).trimEnd());
  const outline: Outline = { definitions: [], calls: [], isFromText: true };
  const openDefinitions: { definition: CodeDefinition; indent: number }[] = [];

  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    if (indent < 0 || COMMENT_PATTERN.test(line)) continue;
    const isContinuation = BLOCK_END_PATTERN.test(line) || line.trim() === "{";
    while ((openDefinitions.at(-1)?.indent ?? -1) >= indent + Number(isContinuation)) openDefinitions.pop();
    for (const { definition } of openDefinitions) definition.end = index + 1;

    const definition = readDefinition(lines, index, openDefinitions.at(-1)?.definition);
    if (definition) {
      outline.definitions.push(definition);
      openDefinitions.push({ definition, indent });
    }
    outline.calls.push(...readCalls(lines, index).filter(({ name }) => name !== definition?.name));
  }
  return outline;
}

function readDefinition(
  lines: string[],
  index: number,
  outerDefinition: CodeDefinition | undefined,
): CodeDefinition | null {
  const line = lines[index] ?? "";
  const [functionMatch, typeMatch] = [FUNCTION_PATTERN.exec(line), TYPE_PATTERN.exec(line)];
  const match = functionMatch ?? typeMatch ?? CONSTANT_PATTERN.exec(line);
  const name = match?.[1] ?? match?.[2];
  if (!name) return null;
  const parameterList =
    functionMatch && readParenthesizedList(lines, index, line.indexOf("(", line.indexOf(name)));
  const headerEnd = parameterList?.endLine ?? index + 1;
  return {
    name,
    kind: functionMatch ? "function" : typeMatch ? "type" : "value",
    owner: outerDefinition?.kind === "type" ? outerDefinition.name : null,
    isLocal: outerDefinition?.kind === "function",
    start: index + 1,
    end: headerEnd,
    nameLine: index + 1,
    headerEnd,
    signature: functionMatch ? normalizeSignature(lines.slice(index, headerEnd).join("\n")) : "",
    arity: parameterList ? computeArity(parameterList.text) : null,
  };
}

function readCalls(lines: string[], index: number): CallSite[] {
  return [...(lines[index] ?? "").matchAll(/\b([A-Za-z_]\w*)\(/g)]
    .slice(0, MAX_CALLS_PER_LINE)
    .map(({ 1: name = "", index: column }) => {
      const argumentList = readParenthesizedList(lines, index, column + name.length);
      const start = index + 1;
      return {
        name,
        nameLine: start,
        start,
        end: argumentList?.endLine ?? start,
        argumentCount: argumentList && splitList(argumentList.text).length,
      };
    });
}
