import { listWordIndexes } from "./words.ts";

/** The access syntax of one occurrence of a name. */
export type NameAccess =
  | { kind: "bare" | "self" | "expression" }
  /** `a.b.name` has the qualifiers `a` and `b`. `isStatic` is true for `::`. */
  | { kind: "qualified"; qualifiers: string[]; isStatic: boolean };

const SEPARATOR_PATTERN = /[?!&]?\.|->|::/;
const QUALIFIERS_PATTERN = /(?<![\w$])(?:[\w$]+(?:[?!&]?\.|->|::))+$/;
const SELF_PATTERN = /^\$?(?:this|self|Self|cls|super|static)$/;
const STRING_PATTERN = /"(?:[^"\\{]|\\.)*"/g;
const MAX_QUALIFIER_CHARACTERS = 120;
const MAX_LINE_CHARACTERS = 400;

const VARIABLE_REGEX_SOURCE = String.raw`(?<![\w$])(?<variable>[\w$]+)\b`;
const TYPE_REGEX_SOURCE = String.raw`(?<type>(?:[a-z]\w*(?:\.|::))*[A-Z]\w*)`;
const TYPE_WRAPPERS_REGEX_SOURCE = String.raw`(?:[&*"]|'\w+ |mut |dyn |impl |(?:Arc|Rc|Box|Option|Optional|Readonly)[<[])*`;
const ANNOTATION_REGEX_SOURCE = `[?!]?: ${TYPE_WRAPPERS_REGEX_SOURCE}${TYPE_REGEX_SOURCE}`;
const CONSTRUCTION_REGEX_SOURCE = String.raw` = (?:await )?(?:new )?${TYPE_REGEX_SOURCE}(?:[(<]| \{|(?:\.|::)(?:new|default|getInstance)\b)`;
const TYPE_PREFIX_REGEX_SOURCE = String.raw`\b(?<type>[A-Z]\w*)(?:<[^<>\n]*>)?[*&?]? [*&]?`;
const DECLARATION_PATTERN = new RegExp(
  `${VARIABLE_REGEX_SOURCE}(?:${ANNOTATION_REGEX_SOURCE}|${CONSTRUCTION_REGEX_SOURCE})|${TYPE_PREFIX_REGEX_SOURCE}${VARIABLE_REGEX_SOURCE} ?[;,)=:]`,
  "g",
);

const GO_TYPE_REGEX_SOURCE = String.raw`(?<type>(?:\w+\.)?\w+)`;
const GO_DECLARATION_PATTERN = new RegExp(
  String.raw`${VARIABLE_REGEX_SOURCE}(?: +\*?${GO_TYPE_REGEX_SOURCE}(?=[,)]| *$| +[\x60/])| :?= &?${GO_TYPE_REGEX_SOURCE}\{)`,
  "gm",
);

/** Returns the access syntax of each occurrence of `name` in `line`. */
export function listAccesses(line: string, name: string): NameAccess[] {
  return listWordIndexes(line, name).map((index) => classifyAccess(line, index));
}

function classifyAccess(line: string, column: number): NameAccess {
  if (isInString(line, column)) return { kind: "expression" };
  const prefix = line.slice(Math.max(column - MAX_QUALIFIER_CHARACTERS, 0), column).replace(/#$/, "");
  if (!/(?:(?<!\.)\.|->|::)$/.test(prefix)) return { kind: "bare" };
  const qualifiers = QUALIFIERS_PATTERN.exec(prefix)?.[0].split(SEPARATOR_PATTERN).slice(0, -1);
  if (!qualifiers) return { kind: "expression" };
  if (qualifiers.length === 1 && SELF_PATTERN.test(qualifiers[0] ?? "")) return { kind: "self" };
  return { kind: "qualified", qualifiers, isStatic: prefix.endsWith("::") };
}

/** Whether `column` is in a string literal of `line`, where a name can be code but cannot be resolved. */
function isInString(line: string, column: number): boolean {
  return (
    line.includes('"') &&
    line
      .matchAll(STRING_PATTERN)
      .some(({ 0: literal, index }) => index < column && column < index + literal.length)
  );
}

/** Returns the types that `lines` declare or construct for each variable name, split into segments. */
export function inferVariableTypes(path: string, lines: string[]): Map<string, string[][]> {
  const pattern = path.endsWith(".go") ? GO_DECLARATION_PATTERN : DECLARATION_PATTERN;
  const code = lines.filter((line) => line.length < MAX_LINE_CHARACTERS).join("\n");
  const typeNamesByVariable = new Map<string, Set<string>>();
  for (const { groups: { variable = "", type = "" } = {} } of code.matchAll(pattern))
    typeNamesByVariable.getOrInsertComputed(variable, () => new Set()).add(type);
  return new Map(
    typeNamesByVariable
      .entries()
      .map(([variable, names]) => [variable, [...names].map((name) => name.split(SEPARATOR_PATTERN))]),
  );
}
