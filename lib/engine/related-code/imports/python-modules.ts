import { posix } from "node:path";
import {
  type FileTree,
  type ImportBinding,
  listAncestorDirectories,
  listFilesWithSuffix,
  type ModuleSystem,
} from "./module-system.ts";

const FROM_IMPORT_PATTERN = /^[ \t]*from ([\w.]+) import (\([^()]*\)|(?:\\\r?\n|.)*)/gm;
const IMPORT_PATTERN = /^[ \t]*import (.*)/gm;

export function createPythonModuleSystem(tree: FileTree): ModuleSystem {
  const listCandidatePaths = (stem: string): string[] => [`${stem}.py`, posix.join(stem, "__init__.py")];
  /**
   * Returns the existing files of module `stem`, or else all its candidate paths, because a namespace package has
   * submodules but no `__init__.py`.
   */
  const findModule = (stem: string): string[] => {
    const paths = listCandidatePaths(stem);
    return paths.some(tree.hasFile) ? paths.filter(tree.hasFile) : paths;
  };
  const isPackage = (directory: string): boolean => tree.hasFile(posix.join(directory, "__init__.py"));

  /** Returns the directories that may be on `sys.path` and that contain `stem`, those above the importer first. */
  function findSourceRoots(stem: string, importerPath: string): string[] {
    const roots = listCandidatePaths(stem)
      .flatMap((suffix) => listFilesWithSuffix(tree, suffix).map((path) => path.slice(0, -suffix.length)))
      .map((prefix) => prefix.slice(0, -1) || ".")
      .filter((root) => root === "." || !isPackage(root));
    const enclosingRoot = listAncestorDirectories(importerPath).find((directory) =>
      roots.includes(directory),
    );
    return enclosingRoot ? [enclosingRoot] : roots;
  }

  return {
    parseImports: parsePythonImports,
    async resolveModule(specifier, importerPath) {
      const dotCount = specifier.search(/[^.]|$/);
      const segments = specifier.slice(dotCount).split(".");
      const stem = segments.join("/");
      if (dotCount > 0) return findModule(posix.join(importerPath, "../".repeat(dotCount), stem));
      const [topLevelName = ""] = segments;
      const roots = findSourceRoots(stem, importerPath);
      if (roots.length === 0) roots.push(...findSourceRoots(topLevelName, importerPath));
      if (roots.length > 0) return roots.flatMap((root) => findModule(posix.join(root, stem)));
      // The module may have been deleted, or may be a namespace package. A library's path matches no file.
      return listAncestorDirectories(importerPath)
        .filter((directory) => directory === "." || !isPackage(directory))
        .flatMap((directory) => [posix.join(directory, stem), posix.join(directory, "src", stem)])
        .flatMap(listCandidatePaths);
    },
    findSubmodule: (modulePath, name) =>
      modulePath.endsWith("__init__.py") ? findModule(posix.join(modulePath, "..", name)) : [],
  };
}

function parsePythonImports(source: string): ImportBinding[] {
  const text = source.replace(/#.*/g, "");
  return [
    ...text
      .matchAll(FROM_IMPORT_PATTERN)
      .flatMap(([, specifier = "", nameList = ""]) =>
        parseAliases(nameList).map(({ name, alias }) =>
          name === "*"
            ? { localName: null, specifier, members: [] }
            : { localName: alias ?? name, specifier, members: [name] },
        ),
      ),
    ...text.matchAll(IMPORT_PATTERN).flatMap(([, nameList = ""]) =>
      parseAliases(nameList).map(({ name, alias }) => {
        const specifier = alias ? name : name.replace(/\..*/, "");
        return { localName: alias ?? specifier, specifier, members: [] };
      }),
    ),
  ];
}

function parseAliases(nameList: string): { name: string; alias: string | undefined }[] {
  return [...nameList.matchAll(/([\w.]+|\*)(?: as (\w+))?/g)].map(([, name = "", alias]) => ({
    name,
    alias,
  }));
}
