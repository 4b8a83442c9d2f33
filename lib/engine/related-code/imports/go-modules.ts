import { posix } from "node:path";
import { type FileTree, type ImportBinding, type ModuleSystem, readManifests } from "./module-system.ts";

const IMPORT_DECLARATION_PATTERN = /^import (?:\([^()]*\)|.*)/gm;
const IMPORT_SPEC_PATTERN = /^(?:import \(?)?[ \t]*(?:(\w+|\.) )?"([^"\n]+)"/gm;

type GoModule = { directory: string; modulePath: string };

export function createGoModuleSystem(tree: FileTree): ModuleSystem {
  let modulesPromise: Promise<GoModule[]> | undefined;
  return {
    hasDirectoryScope: true,
    parseImports: parseGoImports,
    async resolveModule(specifier) {
      modulesPromise ??= loadGoModules(tree);
      const goModules = await modulesPromise;
      const goModule = goModules.find(({ modulePath }) => `${specifier}/`.startsWith(`${modulePath}/`));
      if (goModule) return [posix.join(goModule.directory, specifier.slice(goModule.modulePath.length), "/")];
      return goModules.length === 0 && specifier.includes(".") ? "unknown" : "external";
    },
  };
}

/** Returns the Go modules of `tree`, the longest `modulePath` first, because modules can be nested. */
async function loadGoModules(tree: FileTree): Promise<GoModule[]> {
  return (await readManifests(tree, "go.mod"))
    .flatMap(({ directory, text }) => {
      const modulePath = /^module[ \t]+"?([^\s"]+)/m.exec(text)?.[1];
      return modulePath ? [{ directory, modulePath }] : [];
    })
    .toSorted((a, b) => b.modulePath.length - a.modulePath.length);
}

/**
 * Parses the imports in `text`. A package is assumed to have the conventional name: the last element of its path,
 * without a version.
 */
function parseGoImports(text: string): ImportBinding[] {
  return [...text.replace(/[ \t]\/\/.*/g, "").matchAll(IMPORT_DECLARATION_PATTERN)].flatMap(([declaration]) =>
    [...declaration.matchAll(IMPORT_SPEC_PATTERN)].map(([, alias, specifier = ""]) => {
      const packageName = posix.basename(specifier.replace(/[/.]v\d+$/, "")).replace(/^go-|[.-]go$|-/g, "");
      return { localName: alias === "." ? null : (alias ?? packageName), specifier, members: [] };
    }),
  );
}
