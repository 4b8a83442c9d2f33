import { isPrototype } from "#/lib/adapters/syntax/outline.ts";
import type { CodeDefinition } from "#/lib/adapters/syntax/types.ts";
import { matchesArity } from "./arity-mismatch.ts";
import { hasImplicitReceiver } from "./languages.ts";
import type { NameUse } from "./name-uses.ts";
import { isMember } from "./resolve-reference.ts";
import { isChangedCode } from "./touched-file.ts";
import { hasWord } from "./words.ts";

/** In these languages, `value.name` without an argument list is always a field. */
const NO_PROPERTY_PATH_PATTERN = /\.(?:rs|java)$/;

/** Whether the syntax of the use of `name` in `text` allows it to depend on `definition`, which has the same name. */
export function isPossibleTarget(
  definition: CodeDefinition,
  { name, role, text, headLine, file }: NameUse,
): boolean {
  const { path } = file.source;
  const declarations = file.head.definitions.filter(({ nameLine }) => nameLine === headLine);
  // A Go method names its receiver's type, regardless of the fields that it uses.
  if (definition.kind === "type")
    return !path.endsWith(".go") || !declarations.some(({ owner }) => owner === name);
  // A line that only names a class does not depend on its constructor.
  if (definition.kind === "function" && definition.owner === definition.name) return role === "call";
  const call = file.head.calls.find(
    (candidateCall) => candidateCall.name === name && candidateCall.nameLine === headLine,
  );
  if (!matchesArity([definition], call?.argumentCount ?? null)) return false;
  if (definition.kind !== "function" || !isMember(definition)) return true;

  const escapedName = RegExp.escape(name);
  // A method's header is not a call. It depends only on the prototype that it implements.
  const isHeader =
    declarations.some((declaration) => declaration.name === name) && !text.includes(`.${name}`);
  if (isHeader) return isPrototype(definition);
  if (role === "variable") return hasImplicitReceiver(path) && !NO_PROPERTY_PATH_PATTERN.test(path);
  if (role !== "member" || !NO_PROPERTY_PATH_PATTERN.test(path)) return true;
  return new RegExp(String.raw`::${escapedName}\b|\b${escapedName}::<`).test(text);
}

/**
 * Whether `definition` is a type with fields that the changed lines only name, without accessing or constructing it.
 */
export function hasOnlyUnusedFields(
  { kind, name }: CodeDefinition,
  definitions: CodeDefinition[],
  { role, text, file }: NameUse,
): boolean {
  if (
    kind !== "type" ||
    role === "call" ||
    new RegExp(String.raw`\b(?:as|extends|implements) ${name}\b|\b${name}\{`).test(text)
  )
    return false;
  const fields = definitions.filter((member) => member.owner === name && member.kind === "value");
  return (
    fields.length > 0 &&
    !file.lines.some((line) => isChangedCode(line) && fields.some((field) => hasWord(line.text, field.name)))
  );
}
