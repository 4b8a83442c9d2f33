import { posix } from "node:path";
import { detectLanguage } from "#/lib/engine/related-code/languages.ts";
import { memoizeByKey } from "#/lib/engine/related-code/memoize.ts";
import { createGoModuleSystem } from "./go-modules.ts";
import { createJavaModuleSystem } from "./java-modules.ts";
import type { FileTree, ImportBinding, ModuleSystem } from "./module-system.ts";
import { createPythonModuleSystem } from "./python-modules.ts";
import { createRustModuleSystem } from "./rust-modules.ts";
import { createScriptModuleSystem } from "./script-modules.ts";

/** The possible definition sites of an imported name. `paths` is empty for an external library. */
export type ImportOrigin = {
  /** The candidate paths, in the format of `ModuleTarget`. */
  paths: string[];
  /** The names that the definition can have in `paths`, which differ from the local name after an alias. */
  names: string[];
  /** False if an import in the chain could not be resolved, so that `paths` may lack the definition's file. */
  isComplete: boolean;
};

export type ImportResolver = {
  /** Returns the import bindings of `path`, or an empty list for an unsupported language. */
  listBindings(path: string): Promise<ImportBinding[]>;
  /** Resolves `a.b.c`, given as segments, in the file at `path`. Null if no import names the first segment. */
  resolveImportedName(path: string, segments: string[]): Promise<ImportOrigin | null>;
  /** The files whose `name` is visible in the file at `path` without being named in an import. */
  resolveImplicitName(path: string, name: string): Promise<ImportOrigin>;
  hasModuleSystem(path: string): boolean;
  hasFile(path: string): boolean;
};

/** The maximum length of a re-export chain, which also terminates cycles. */
const MAX_REEXPORT_DEPTH = 6;
/** If a file has more wildcard re-exports than this, only those that target index files are followed. */
const MAX_FOLLOWED_WILDCARD_COUNT = 8;
const INDEX_FILE_PATTERN = /(?:^|\/)(?:index|mod|lib|__init__)\.[\w.]+$/;

const EMPTY_ORIGIN: ImportOrigin = { paths: [], names: [], isComplete: true };

export function createImportResolver(tree: FileTree): ImportResolver {
  const moduleSystemsByLanguage = new Map<string | undefined, ModuleSystem>([
    ["script", createScriptModuleSystem(tree)],
    ["python", createPythonModuleSystem(tree)],
    ["go", createGoModuleSystem(tree)],
    ["rust", createRustModuleSystem(tree)],
    ["java", createJavaModuleSystem(tree)],
  ]);
  const getModuleSystem = memoizeByKey((path) => moduleSystemsByLanguage.get(detectLanguage(path)));
  const listBindings = memoizeByKey(async (path) =>
    tree.hasFile(path) ? (getModuleSystem(path)?.parseImports(await tree.readText(path)) ?? []) : [],
  );
  const loadBindingsByName = memoizeByKey(async (path) =>
    Map.groupBy(await listBindings(path), ({ localName }) => localName),
  );
  const originCache = new Map<string, Promise<ImportOrigin>>();

  function resolveSpecifier(path: string, specifier: string | null): Promise<ImportOrigin> {
    return originCache.getOrInsertComputed(`${path}\0${specifier}`, async () => {
      const moduleTarget =
        specifier === null ? [path] : await getModuleSystem(path)?.resolveModule(specifier, path);
      return {
        paths: Array.isArray(moduleTarget) ? moduleTarget : [],
        names: [],
        isComplete: moduleTarget !== "unknown",
      };
    });
  }

  async function resolveMembers(
    moduleOrigin: ImportOrigin,
    members: string[],
    depth: number,
  ): Promise<ImportOrigin> {
    let origin = moduleOrigin;
    for (const name of members) {
      const origins = await Promise.all(origin.paths.map((path) => resolveExport(path, name, depth)));
      origin = mergeOrigins([{ paths: [], names: [name], isComplete: origin.isComplete }, ...origins]);
    }
    return origin;
  }

  async function resolveBinding(path: string, binding: ImportBinding, depth: number): Promise<ImportOrigin> {
    return resolveMembers(await resolveSpecifier(path, binding.specifier), binding.members, depth);
  }

  /** The cache key includes `depth`, so that a cycle of re-exports never awaits its own promise. */
  function resolveExport(path: string, name: string, depth: number): Promise<ImportOrigin> {
    return originCache.getOrInsertComputed(`${path}\0${name}\0${depth}`, async () => {
      if (depth > MAX_REEXPORT_DEPTH) return { paths: [path], names: [], isComplete: true };
      const submodulePaths = getModuleSystem(path)?.findSubmodule?.(path, name) ?? [];
      const namedOrigin = await resolveNamedBindings(path, name, depth + 1);
      return mergeOrigins([
        { paths: [path, ...submodulePaths], names: [], isComplete: true },
        namedOrigin ?? (await resolveWildcards(path, name, depth + 1)),
      ]);
    });
  }

  async function resolveNamedBindings(
    path: string,
    name: string,
    depth: number,
  ): Promise<ImportOrigin | null> {
    const bindings = (await loadBindingsByName(path)).get(name);
    if (!bindings) return null;
    return mergeOrigins(await Promise.all(bindings.map((binding) => resolveBinding(path, binding, depth))));
  }

  async function resolveWildcards(path: string, name: string, depth: number): Promise<ImportOrigin> {
    const wildcards = (await loadBindingsByName(path)).get(null);
    if (!wildcards) return EMPTY_ORIGIN;
    const wildcardOrigin = await originCache.getOrInsertComputed(`${path}\0*\0${depth}`, async () =>
      mergeOrigins(await Promise.all(wildcards.map((binding) => resolveBinding(path, binding, depth)))),
    );
    const paths = wildcardOrigin.paths.filter(
      (modulePath) => wildcards.length <= MAX_FOLLOWED_WILDCARD_COUNT || INDEX_FILE_PATTERN.test(modulePath),
    );
    return mergeOrigins([
      { ...wildcardOrigin, names: [] },
      await resolveMembers({ ...wildcardOrigin, paths }, [name], depth),
    ]);
  }

  async function resolveImportedName(
    path: string,
    [name = "", ...members]: string[],
  ): Promise<ImportOrigin | null> {
    const isInlinePath = members.length > 0 && getModuleSystem(path)?.hasInlinePaths && /^[a-z]/.test(name);
    const origin =
      (await resolveNamedBindings(path, name, 0)) ??
      (isInlinePath ? await resolveSpecifier(path, name) : null);
    return origin && resolveMembers(origin, members, 0);
  }

  async function resolveImplicitName(path: string, name: string): Promise<ImportOrigin> {
    const paths = getModuleSystem(path)?.hasDirectoryScope ? [posix.join(posix.dirname(path), "/")] : [];
    return mergeOrigins([
      { paths: [path, ...paths], names: [name], isComplete: true },
      await resolveWildcards(path, name, 0),
    ]);
  }

  // A name is resolved again for each of its references and candidate definitions.
  const getImportedNameResolver = memoizeByKey((path) =>
    memoizeByKey((name) => resolveImportedName(path, name.split("."))),
  );
  const getImplicitNameResolver = memoizeByKey((path) =>
    memoizeByKey((name) => resolveImplicitName(path, name)),
  );

  return {
    listBindings,
    hasFile: tree.hasFile,
    hasModuleSystem: (path) => getModuleSystem(path) !== undefined,
    resolveImportedName: (path, segments) => getImportedNameResolver(path)(segments.join(".")),
    resolveImplicitName: (path, name) => getImplicitNameResolver(path)(name),
  };
}

export function includesPath({ paths }: ImportOrigin, path: string): boolean {
  return paths.includes(path) || paths.includes(`${posix.dirname(path)}/`);
}

function mergeOrigins(origins: ImportOrigin[]): ImportOrigin {
  const [paths, names] = [new Set<string>(), new Set<string>()];
  for (const origin of origins) {
    for (const path of origin.paths) paths.add(path);
    for (const name of origin.names) names.add(name);
  }
  return { paths: [...paths], names: [...names], isComplete: origins.every(({ isComplete }) => isComplete) };
}
