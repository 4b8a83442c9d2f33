import { isDeepStrictEqual } from "node:util";
import { findEnclosingDefinition, isPrototype } from "#/lib/adapters/syntax/outline.ts";
import type { CodeDefinition, Outline } from "#/lib/adapters/syntax/types.ts";
import { hasNewFailurePath } from "./failure-path.ts";
import { detectLanguage, isProse } from "./languages.ts";
import { compareSignatures, isCompatibleChange, type SignatureChange } from "./signature-change.ts";
import { isChangedCode, type PositionedLine, type TouchedFile } from "./touched-file.ts";

/** How the change edited a definition, which determines how its references can break. */
export type DefinitionEdit = {
  path: string;
  /** The path of the definition in the base, which unchanged code still imports. */
  oldPath: string;
  changeKind: "removed" | "moved" | "signature" | "body";
  /** The head's version, or the base's if the definition was removed. */
  definition: CodeDefinition;
  /** The definitions with this name on each side. Overloads produce several. */
  oldDefinitions: CodeDefinition[];
  newDefinitions: CodeDefinition[];
  /** Null unless the edit has one readable signature of a function on each side. */
  signatureChange: SignatureChange | null;
  /** The definition is a member of an object literal, so nothing overrides it. */
  isObjectMember: boolean;
};

/** An edit within one file, which may be a half of a move. `isObservable` is whether references can observe it. */
type FileEdit = Omit<DefinitionEdit, "changeKind"> & {
  changeKind: DefinitionEdit["changeKind"] | "added";
  isObservable: boolean;
};

const DETACHED_METHOD_LANGUAGES = new Set<string | undefined>(["go", "cpp"]);
const NESTED_ASSIGNMENT_PATTERN = /^\s*\w+(?:(?:\.|->)\w+){2,} = /;
/** A Rust `impl` block is outlined as a type, but has no fields. */
const IMPL_BLOCK_PATTERN = /^\s*(?:unsafe )?impl\b/;

/** The references to a definition of this length rarely depend on one of the functions nested in it. */
const MIN_CONTAINER_LINES = 100;

export function isBreakingEdit({ changeKind }: DefinitionEdit): boolean {
  return changeKind === "removed" || changeKind === "signature";
}

/** Returns the edits that references to their definitions can observe. */
export function findEdits(files: TouchedFile[]): DefinitionEdit[] {
  const edits = files.filter(({ source }) => !isProse(source.path)).flatMap(findFileEdits);
  const additionsByKey = new Map(
    edits
      .filter(({ changeKind }) => changeKind === "added")
      .map((edit) => [getDefinitionKey(edit.definition), edit]),
  );
  const editsWithMoves = edits.flatMap(({ changeKind, isObservable, ...edit }): DefinitionEdit | [] => {
    if (changeKind === "added" || !isObservable) return [];
    const addition = changeKind === "removed" && additionsByKey.get(getDefinitionKey(edit.definition));
    if (!addition) return { ...edit, changeKind };
    return addition.definition.signature === edit.definition.signature
      ? { ...edit, changeKind: "moved" }
      : {
          ...addition,
          changeKind: "signature",
          oldPath: edit.oldPath,
          oldDefinitions: edit.oldDefinitions,
        };
  });
  return [...editsWithMoves, ...files.flatMap(listMovedDefinitions)];
}

function listMovedDefinitions({ source: { path }, oldPath, head }: TouchedFile): DefinitionEdit[] {
  const importableDefinitions =
    oldPath !== path ? head.definitions.filter(({ owner, isLocal }) => !owner && !isLocal) : [];
  return importableDefinitions.map((definition) => ({
    path,
    oldPath,
    changeKind: "moved",
    definition,
    oldDefinitions: [],
    newDefinitions: [],
    signatureChange: null,
    isObjectMember: false,
  }));
}

function findFileEdits(file: TouchedFile): FileEdit[] {
  const { source, oldPath, oldLines, head, base, lines } = file;
  const changedLines = lines.filter(isChangedCode);
  const touchedDefinitions = [
    ...findTouchedDefinitions(
      head,
      changedLines.flatMap(({ newNumber }) => newNumber ?? []),
    ),
    ...findTouchedDefinitions(
      base,
      changedLines.flatMap(({ oldNumber }) => oldNumber ?? []),
    ),
  ].filter(
    (definition) =>
      definition.kind !== "type" ||
      !IMPL_BLOCK_PATTERN.test(
        (head.definitions.includes(definition) ? source.lines : oldLines)[definition.start - 1] ?? "",
      ),
  );
  const alteredTypes = findAlteredTypes(file);
  touchedDefinitions.push(...alteredTypes);
  const [baseDefinitionsByKey, headDefinitionsByKey] = [
    groupByDefinitionKey(base.definitions),
    groupByDefinitionKey(head.definitions),
  ];
  const changedLinesByOldNumber = Map.groupBy(changedLines, ({ oldNumber }) => oldNumber);
  const changedLinesByNewNumber = Map.groupBy(changedLines, ({ newNumber }) => newNumber);
  const objectNames = new Set<string | null>(
    [...base.definitions, ...head.definitions].filter(({ kind }) => kind === "value").map(({ name }) => name),
  );

  return [...groupByDefinitionKey(touchedDefinitions)].flatMap(([definitionKey, [touchedDefinition]]) => {
    const [oldDefinitions = [], newDefinitions = []] = [
      baseDefinitionsByKey.get(definitionKey),
      headDefinitionsByKey.get(definitionKey),
    ];
    const definition =
      touchedDefinition &&
      (newDefinitions.includes(touchedDefinition)
        ? touchedDefinition
        : (newDefinitions[0] ?? touchedDefinition));
    if (!definition) return [];
    const [oldDefinition] = oldDefinitions;
    const signatureChange =
      definition.kind === "function" &&
      oldDefinition &&
      oldDefinitions.length === 1 &&
      newDefinitions.length === 1
        ? compareSignatures(
            source.path,
            { definition: oldDefinition, sourceLines: oldLines },
            { definition, sourceLines: source.lines },
          )
        : null;
    const changeKind = classifyEdit(oldDefinitions, newDefinitions, signatureChange);
    // The outline omits the fields of a nested literal, so a field that moved into one would appear to be removed.
    if (
      changeKind === "removed" &&
      definition.kind === "value" &&
      definition.owner &&
      changedLines.some(({ kind, text }) => kind === "added" && text.includes(`${definition.name}:`))
    )
      return [];
    const bodyLines = [
      ...selectBodyLines(changedLinesByOldNumber, oldDefinitions),
      ...selectBodyLines(changedLinesByNewNumber, newDefinitions),
    ];
    const isBodyObservable = (): boolean =>
      definition.kind === "type"
        ? alteredTypes.includes(definition)
        : hasNewFailurePath(definition, bodyLines);
    const isObservable = changeKind !== "body" || isBodyObservable();
    const isObjectMember = objectNames.has(definition.owner);
    return [
      {
        path: source.path,
        oldPath,
        changeKind,
        definition,
        oldDefinitions,
        newDefinitions,
        signatureChange,
        isObservable,
        isObjectMember,
      },
    ];
  });
}

/**
 * Returns the types whose references can observe an edit of a member: an interface with a changed prototype, and a
 * type whose Go or C++ method newly mutates an object in one of its fields, which a construction may share.
 */
function findAlteredTypes({ source, head, lines }: TouchedFile): CodeDefinition[] {
  const hasDetachedMethods = DETACHED_METHOD_LANGUAGES.has(detectLanguage(source.path));
  const owners = new Set(
    lines
      .filter((line) => line.kind === "added" && isChangedCode(line))
      .map(({ text, headLine }) => {
        const member = findEnclosingDefinition(head, headLine);
        return (
          member &&
          ((isPrototype(member) && !text.includes("{")) ||
            (hasDetachedMethods && NESTED_ASSIGNMENT_PATTERN.test(text))) &&
          member.owner
        );
      }),
  );
  return head.definitions.filter(({ kind, name }) => kind === "type" && owners.has(name));
}

/** Returns the lines inside `definitions`, excluding the header of a function. */
function selectBodyLines(
  linesByNumber: Map<number | null, PositionedLine[]>,
  definitions: CodeDefinition[],
): PositionedLine[] {
  const lineNumbers = new Set<number>();
  for (const { kind, start, headerEnd, end } of definitions) {
    const firstLine = kind === "function" && headerEnd < end ? headerEnd + 1 : start;
    for (let lineNumber = firstLine; lineNumber <= end; lineNumber++) lineNumbers.add(lineNumber);
  }
  return [...lineNumbers].flatMap((lineNumber) => linesByNumber.get(lineNumber) ?? []);
}

function classifyEdit(
  oldDefinitions: CodeDefinition[],
  newDefinitions: CodeDefinition[],
  signatureChange: SignatureChange | null,
): FileEdit["changeKind"] {
  if (newDefinitions.length === 0) return "removed";
  if (oldDefinitions.length === 0) return "added";
  if (
    signatureChange &&
    isCompatibleChange(signatureChange) &&
    isDeepStrictEqual(oldDefinitions[0]?.arity, newDefinitions[0]?.arity)
  )
    return "body";
  const remainingSignatures = new Set(newDefinitions.map(({ signature }) => signature));
  return oldDefinitions.every(
    ({ kind, arity, signature }) => (kind === "type" && !arity) || remainingSignatures.has(signature),
  )
    ? "body"
    : "signature";
}

/** Returns the definitions of `outline` that contain one of `lineNumbers`. Both are sorted, so one pass suffices. */
function findTouchedDefinitions(outline: Outline, lineNumbers: number[]): CodeDefinition[] {
  let lineIndex = 0;
  return outline.definitions.filter((definition) => {
    const { kind, start, headerEnd, end } = definition;
    while ((lineNumbers[lineIndex] ?? start) < start) lineIndex++;
    const firstLine = lineNumbers[lineIndex] ?? Number.POSITIVE_INFINITY;
    // The members of a type have their own references.
    return (
      firstLine <= (kind === "type" ? headerEnd : end) &&
      !hasOnlyNestedEdits(definition, lineNumbers, outline)
    );
  });
}

/** Whether `definition` is a long factory or object whose changed `lineNumbers` are all in functions nested in it. */
function hasOnlyNestedEdits(definition: CodeDefinition, lineNumbers: number[], outline: Outline): boolean {
  const { kind, start, end } = definition;
  if (kind === "type" || end - start < MIN_CONTAINER_LINES) return false;
  return lineNumbers.every(
    (line) => line < start || line > end || (findEnclosingDefinition(outline, line)?.start ?? 0) > start,
  );
}

function groupByDefinitionKey(definitions: CodeDefinition[]): Map<string, CodeDefinition[]> {
  return Map.groupBy(definitions, getDefinitionKey);
}

function getDefinitionKey({ owner, name }: CodeDefinition): string {
  return `${owner} ${name}`;
}
