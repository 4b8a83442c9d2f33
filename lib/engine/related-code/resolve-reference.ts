import { posix } from "node:path";
import type { CodeDefinition } from "#/lib/adapters/syntax/types.ts";
import type { SourceFile } from "./codebase.ts";
import { type ImportOrigin, type ImportResolver, includesPath } from "./imports/resolver.ts";
import { detectLanguage, hasImplicitReceiver, isSameLanguage, isSchema } from "./languages.ts";
import { listAccesses, type NameAccess } from "./receivers.ts";
import { isDistinctive, isTypeName } from "./words.ts";

/** Whether a name refers to a definition. `possible` means that only the names are known to match. */
export type ReferenceResolution = "resolved" | "possible" | "unrelated";

/** The occurrences of `name` in `text`, which is a line of `file`. */
export type NameReference = { file: SourceFile; text: string; name: string };

/** The fields that distinguish a definition from others with the same name. */
export type DefinitionRef = { path: string } & Pick<CodeDefinition, "name" | "kind" | "owner">;

/** One occurrence, with the origin of its first segment's import, if it has one. */
export type NameOccurrence = NameReference & { access: NameAccess; origin: ImportOrigin | null };

/** `knownOccurrences` are those of `reference`, for a caller that resolves it against many definitions. */
export async function resolveReference(
  resolver: ImportResolver,
  reference: NameReference,
  definition: DefinitionRef,
  knownOccurrences?: NameOccurrence[],
): Promise<ReferenceResolution> {
  const { path, name, kind } = definition;
  if (!isSameLanguage(reference.file.path, path))
    return isSchema(path) && kind === "type" && isDistinctive(name) ? "possible" : "unrelated";
  const resolveOccurrence = isMember(definition) ? resolveMember : resolveTopLevelName;
  const occurrences = knownOccurrences ?? (await listOccurrences(resolver, reference));
  return selectStrongestResolution(
    await Promise.all(occurrences.map((occurrence) => resolveOccurrence(resolver, occurrence, definition))),
  );
}

export function selectStrongestResolution(resolutions: ReferenceResolution[]): ReferenceResolution {
  return (
    (["resolved", "possible"] as const).find((resolution) => resolutions.includes(resolution)) ?? "unrelated"
  );
}

/** Whether the definition is a member of `owner`. A constructor is not, because it is referenced like its type. */
export function isMember({ name, owner }: Pick<CodeDefinition, "name" | "owner">): boolean {
  return owner !== null && owner !== name;
}

/** Whether `name`, defined in the file at `path`, is accessible only within its Go package. */
export function isUnexportedGoName(path: string, name: string): boolean {
  return path.endsWith(".go") && /^[a-z_]/.test(name);
}

export function listOccurrences(
  resolver: ImportResolver,
  reference: NameReference,
): Promise<NameOccurrence[]> {
  const { file, text, name } = reference;
  return Promise.all(
    listAccesses(text, name).map(async (access) => {
      // In Rust, `a.b` is a member of a variable even if a module has the name `a`.
      const isPath = access.kind === "qualified" && (access.isStatic || !file.path.endsWith(".rs"));
      const segments = isPath ? [...access.qualifiers, name] : access.kind === "bare" ? [name] : null;
      return {
        file,
        text,
        name,
        access,
        origin: segments && (await resolver.resolveImportedName(file.path, segments)),
      };
    }),
  );
}

function matchOrigin(origin: ImportOrigin, path: string): ReferenceResolution {
  if (includesPath(origin, path)) return "resolved";
  return origin.isComplete ? "unrelated" : "possible";
}

async function resolveTopLevelName(
  resolver: ImportResolver,
  { file, name, access, origin }: NameOccurrence,
  { path }: DefinitionRef,
): Promise<ReferenceResolution> {
  if (origin) return matchOrigin(origin, path);
  const isUnqualified = access.kind === "bare";
  if (isUnqualified && file.path === path) return "resolved";
  if (!resolver.hasModuleSystem(file.path)) return "possible";
  const implicitOrigin = await resolver.resolveImplicitName(file.path, name);
  if (isUnqualified && includesPath(implicitOrigin, path)) return "resolved";

  const language = detectLanguage(file.path);
  // Java has wildcard imports of packages, and one package can span several source directories.
  if (language === "java") return "possible";
  if (language === "go") return "unrelated";
  // A file without imports may be a script that shares globals, or a component with automatic imports.
  const hasImports = (await resolver.listBindings(file.path)).some(({ specifier }) => specifier !== null);
  const isModule = hasImports || /^export /m.test(file.text);
  const canUseGlobals =
    !isModule ||
    file.path.endsWith(".vue") ||
    (!hasImports && isUnqualified && isUndeclaredCallee(file, name));
  // A module's function can also be called through an object that references it.
  const isReachable = isUnqualified
    ? path.endsWith(".d.ts") || !implicitOrigin.isComplete
    : isDistinctive(name) && (file.path === path || file.importsWord(posix.parse(path).name));
  return canUseGlobals || isReachable ? "possible" : "unrelated";
}

/** Whether every occurrence of `name` in `file` is a call, so that no function, parameter or variable there binds it. */
function isUndeclaredCallee({ text }: SourceFile, name: string): boolean {
  const escapedName = RegExp.escape(name);
  return !new RegExp(String.raw`\bfunction\*? ${escapedName}\b|\b${escapedName}\b(?![(<])`).test(text);
}

async function resolveMember(
  resolver: ImportResolver,
  { file, access, origin }: NameOccurrence,
  definition: DefinitionRef,
): Promise<ReferenceResolution> {
  const { path, owner } = definition;
  if (isUnexportedGoName(path, definition.name) && posix.dirname(file.path) !== posix.dirname(path))
    return "unrelated";
  if (access.kind === "bare" && origin)
    return file.path.endsWith(".java") ? matchOrigin(origin, path) : "unrelated";
  if (access.kind !== "qualified") {
    const isOwnMember = access.kind === "self" || (access.kind === "bare" && hasImplicitReceiver(path));
    return isOwnMember && file.path === path ? "resolved" : "possible";
  }

  const { qualifiers, isStatic } = access;
  const receiver = qualifiers.at(-1) ?? "";
  if (receiver === owner) return resolveOwner(resolver, file, qualifiers, definition);
  // Rust has no inheritance, so a path through another type never resolves to `definition`.
  if (isStatic && path.endsWith(".rs")) return "unrelated";
  const [typeSegments, ...otherTypes] = file.inferTypes(receiver);
  if (typeSegments?.at(-1) === owner && otherTypes.length === 0)
    return resolveOwner(resolver, file, typeSegments, definition);
  if (!origin?.isComplete || qualifiers.length > 1 || typeSegments) return "possible";
  // The receiver is imported: an instance from the definition's file, or else a library or a Go package.
  if (origin.paths.includes(path)) return isTypeName(receiver) ? "possible" : "resolved";
  const isShadowed = file.hasWord(`${receiver} :=`) || file.hasWord(`${receiver}, err :=`);
  return isShadowed || origin.paths.some(resolver.hasFile) ? "possible" : "unrelated";
}

/** Resolves the type that `segments` names in `file` against the owner of `definition`. */
async function resolveOwner(
  resolver: ImportResolver,
  file: SourceFile,
  segments: string[],
  { path, owner }: DefinitionRef,
): Promise<ReferenceResolution> {
  if (!resolver.hasModuleSystem(file.path)) return file.path === path ? "resolved" : "possible";
  const importedOrigin = await resolver.resolveImportedName(file.path, segments);
  const origin = importedOrigin ?? (await resolver.resolveImplicitName(file.path, owner ?? ""));
  if (includesPath(origin, path)) return "resolved";
  // A Rust `impl` block can be in another file than its type, which that file then imports.
  const ownerOrigin = await resolver.resolveImportedName(path, [owner ?? ""]);
  if (ownerOrigin?.paths.some((ownerPath) => origin.paths.includes(ownerPath))) return "resolved";
  if (importedOrigin) return importedOrigin.isComplete ? "unrelated" : "possible";
  // A file that declares its own type of that name refers to it, unless the definition's file imports it by a glob.
  const isOwnerDeclared = new RegExp(
    String.raw`^[\w() ]*\b(?:struct|enum|class|interface|trait) ${RegExp.escape(owner ?? "")}\b`,
    "m",
  ).test(file.text);
  return isOwnerDeclared &&
    file.path !== path &&
    !includesPath(await resolver.resolveImplicitName(path, owner ?? ""), file.path)
    ? "unrelated"
    : "possible";
}
