import { posix } from "node:path";
import {
  type FileTree,
  type ImportBinding,
  listAncestorDirectories,
  type ModuleSystem,
  readManifests,
} from "./module-system.ts";

const USE_PATTERN = /^([ \t]*)(?:pub(?:\([\w: ]+\))? )?use ([\w\s:{},*]{1,8000});/gm;
const DIRECTORY_MODULE_PATTERN = /(?:^|\/)(?:mod|lib|main)\.rs$/;
/** Cargo compiles each file of these directories as a crate. */
const TARGET_ROOT_PATTERN = /(?:^|\/)(?:src\/bin|tests|examples|benches)\/[^/]+\.rs$/;

export function createRustModuleSystem(tree: FileTree): ModuleSystem {
  let crateRootsPromise: Promise<Map<string, string>> | undefined;
  const listExistingFiles = (directory: string, names: string[]): string[] =>
    names.map((name) => posix.join(directory, name)).filter(tree.hasFile);

  function findSubmodule(modulePath: string, name: string): string[] {
    const names = [`${name}.rs`, `${name}/mod.rs`];
    const paths = listExistingFiles(getModuleDirectory(modulePath), names);
    return paths.length === 0 && TARGET_ROOT_PATTERN.test(modulePath)
      ? listExistingFiles(posix.dirname(modulePath), names)
      : paths;
  }

  function findParentModule(modulePath: string): string[] {
    const directory = posix.dirname(getModuleDirectory(modulePath));
    return listExistingFiles(directory, [
      "mod.rs",
      "lib.rs",
      "main.rs",
      `../${posix.basename(directory)}.rs`,
    ]);
  }

  return {
    hasInlinePaths: true,
    parseImports: parseRustImports,
    findSubmodule: (modulePath, name) =>
      name === "super" ? findParentModule(modulePath) : findSubmodule(modulePath, name),
    async resolveModule(specifier, importerPath) {
      if (specifier === "self") return [importerPath];
      if (specifier === "super") return findParentModule(importerPath);
      if (specifier === "crate") {
        const roots = listAncestorDirectories(importerPath).map((directory) =>
          listExistingFiles(directory, ["lib.rs", "main.rs"]),
        );
        return roots.find((paths) => paths.length > 0) ?? "unknown";
      }
      const submodulePaths = findSubmodule(importerPath, specifier);
      if (submodulePaths.length > 0) return submodulePaths;
      crateRootsPromise ??= loadCrateRoots(tree);
      const crateRoot = (await crateRootsPromise).get(specifier);
      return crateRoot ? [crateRoot] : "external";
    },
  };
}

function getModuleDirectory(modulePath: string): string {
  return DIRECTORY_MODULE_PATTERN.test(modulePath) ? posix.dirname(modulePath) : modulePath.slice(0, -3);
}

/** Returns the root file of each library crate, by the name that `use` declarations give it. */
async function loadCrateRoots(tree: FileTree): Promise<Map<string, string>> {
  const crateEntries = (await readManifests(tree, "Cargo.toml")).flatMap(({ directory, text }) => {
    const readValue = (table: string, key: string): string | undefined =>
      text
        .split(/^\[/m)
        .find((section) => section.startsWith(`${table}]`))
        ?.match(new RegExp(`^${key} *= *"([^"]+)"`, "m"))?.[1];
    const name = readValue("lib", "name") ?? readValue("package", "name");
    const rootPath = posix.join(directory, readValue("lib", "path") ?? "src/lib.rs");
    return name ? [[name.replaceAll("-", "_"), rootPath] as const] : [];
  });
  return new Map(crateEntries.toReversed());
}

function parseRustImports(text: string): ImportBinding[] {
  return [...text.replace(/\/\/.*/g, "").matchAll(USE_PATTERN)].flatMap(([, indentation, useTree = ""]) =>
    expandUseTree(useTree).flatMap(({ segments, alias }): ImportBinding[] => {
      const [specifier = "", ...remainingSegments] = segments;
      const members = remainingSegments.filter((segment) => segment !== "*" && segment !== "self");
      const localName = remainingSegments.at(-1) === "*" ? null : (alias ?? members.at(-1) ?? specifier);
      // In an inline module such as `mod tests`, `super` is this file, whose names are already in scope.
      if (indentation && specifier === "super" && members.length <= 1) return [];
      return [{ localName, specifier, members }];
    }),
  );
}

/** Expands `useTree`, such as `a::{b, c::d as e}`, to one path for each leaf. */
function expandUseTree(useTree: string): { segments: string[]; alias: string | undefined }[] {
  const leaves: ReturnType<typeof expandUseTree> = [];
  const prefixes: string[][] = [];
  for (const [, pathWithAlias = "", delimiter] of `${useTree},`.matchAll(/([^{},]*)([{},])/g)) {
    const [path = "", alias] = pathWithAlias.trim().split(" as ");
    const segments = [...(prefixes.at(-1) ?? []), ...path.split("::").filter(Boolean)];
    if (delimiter === "{") prefixes.push(segments);
    else if (path !== "") leaves.push({ segments, alias });
    if (delimiter === "}") prefixes.pop();
  }
  return leaves;
}
