import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { memoizeByKey } from "#/lib/engine/related-code/memoize.ts";
import {
  type FileTree,
  findNearestFile,
  listAncestorDirectories,
  type ModuleSystem,
  type ModuleTarget,
} from "./module-system.ts";
import {
  expandSpecifier,
  listTargets,
  loadPackageManifests,
  loadPathMapping,
  type PackageManifest,
} from "./script-config.ts";
import { parseScriptImports } from "./script-imports.ts";

const SCRIPT_EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".d.ts"];
const BUILD_DIRECTORY_PATTERN = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm|cjs|types|src)\/)?/;
/** The conventional aliases of bundlers, whose configuration is code and cannot be evaluated. */
const BUNDLER_ALIAS_PATTERN = /^(?:[@~]\/|\$(?=lib\b)|(?=src\/))/;

export function createScriptModuleSystem(tree: FileTree): ModuleSystem {
  let manifestsPromise: Promise<PackageManifest[]> | undefined;
  const getPathMapping = memoizeByKey((configPath) => loadPathMapping(tree, configPath));
  const findModule = (stems: string[]): string[] | undefined => {
    const path = stems.values().flatMap(listCandidatePaths).find(tree.hasFile);
    return path === undefined ? undefined : [path];
  };

  async function listMappedStems(specifier: string, importerPath: string): Promise<string[]> {
    const configPath = findNearestFile(tree, importerPath, ["tsconfig.json", "jsconfig.json"]);
    const { baseUrl, paths, pathsDirectory = "." } = configPath ? await getPathMapping(configPath) : {};
    return [
      ...expandSpecifier(specifier, paths).map((targetPath) =>
        posix.join(baseUrl ?? pathsDirectory, targetPath),
      ),
      ...(baseUrl ? [posix.join(baseUrl, specifier)] : []),
    ];
  }

  async function resolvePackage(specifier: string, importerPath: string): Promise<ModuleTarget> {
    manifestsPromise ??= loadPackageManifests(tree);
    const packages = await manifestsPromise;
    const ancestorDirectories = listAncestorDirectories(importerPath);
    const enclosingPackages = packages.filter(({ directory }) => ancestorDirectories.includes(directory));
    if (specifier.startsWith("#")) {
      const { directory = ".", imports } = enclosingPackages.at(-1) ?? {};
      const stems = expandSpecifier(specifier, imports).map((targetPath) =>
        posix.join(directory, targetPath),
      );
      return findModule(stems) ?? "unknown";
    }
    const [, packageName = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]*)\/?(.*)/.exec(specifier) ?? [];
    const workspacePackage = packages.find(({ name }) => name === packageName);
    if (workspacePackage) return findModule(listPackageStems(workspacePackage, subpath)) ?? "unknown";
    const isDependency = enclosingPackages.some(({ dependencies, devDependencies, peerDependencies }) =>
      [dependencies, devDependencies, peerDependencies].some(
        (versionsByName) => versionsByName?.[packageName],
      ),
    );
    return isDependency || /^\w[\w.-]*$/.test(specifier) ? "external" : "unknown";
  }

  return {
    parseImports: parseScriptImports,
    async resolveModule(specifier, importerPath) {
      if (specifier.startsWith(".")) {
        const stem = posix.join(posix.dirname(importerPath), specifier);
        return findModule([stem]) ?? listCandidatePaths(stem);
      }
      const mappedModule = findModule(await listMappedStems(specifier, importerPath));
      if (mappedModule) return mappedModule;
      if (isBuiltin(specifier)) return "external";
      if (!BUNDLER_ALIAS_PATTERN.test(specifier)) return resolvePackage(specifier, importerPath);
      const subpath = specifier.replace(BUNDLER_ALIAS_PATTERN, "");
      const stems = listAncestorDirectories(importerPath).flatMap((directory) => [
        posix.join(directory, "src", subpath),
        ...(tree.hasFile(posix.join(directory, "package.json")) ? [posix.join(directory, subpath)] : []),
      ]);
      return findModule(stems) ?? "unknown";
    },
  };
}

/**
 * Returns the paths that `stem` can resolve to. Its extension can differ from the source file's, as `tax.js` and
 * `tax.d.ts` do for `tax.ts`.
 */
function listCandidatePaths(stem: string): string[] {
  const bareStem = stem.replace(/(?:\.d\.[cm]?ts|\.[cm]?jsx?|\/)$/, "");
  return [
    stem,
    ...SCRIPT_EXTENSIONS.map((extension) => bareStem + extension),
    ...SCRIPT_EXTENSIONS.map((extension) => posix.join(bareStem, `index${extension}`)),
  ];
}

/**
 * Returns the candidate stems of `subpath`. `manifest` usually names untracked build output, so the corresponding
 * source file comes first.
 */
function listPackageStems(manifest: PackageManifest, subpath: string): string[] {
  const { directory, exports, source, module, main, types } = manifest;
  const targetPaths = subpath
    ? expandSpecifier(`./${subpath}`, typeof exports === "object" ? { ...exports } : {})
    : listTargets([source, exports, module, main, types]);
  const sortedTargetPaths = targetPaths.toSorted(
    (a, b) => Number(/\.d\.\w+$/.test(a)) - Number(/\.d\.\w+$/.test(b)),
  );
  return [
    ...sortedTargetPaths.flatMap((targetPath) => [
      targetPath.replace(BUILD_DIRECTORY_PATTERN, "src/"),
      targetPath,
    ]),
    `src/${subpath}`,
    subpath,
  ].map((targetPath) => posix.join(directory, targetPath));
}
