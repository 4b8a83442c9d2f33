import {
  type FileTree,
  type ImportBinding,
  listFilesWithSuffix,
  type ModuleSystem,
} from "./module-system.ts";

/** Captures the path up to the top-level class, and then the nested names. */
const IMPORT_PATTERN = /^import (?:static )?((?:[a-z_]\w*\.)+[A-Z]\w*)((?:\.[\w*]+)*);/gm;

export function createJavaModuleSystem(tree: FileTree): ModuleSystem {
  return {
    hasDirectoryScope: true,
    parseImports: parseJavaImports,
    async resolveModule(specifier) {
      const paths = listFilesWithSuffix(tree, `${specifier.replaceAll(".", "/")}.java`);
      return paths.length > 0 ? paths : "external";
    },
  };
}

function parseJavaImports(text: string): ImportBinding[] {
  return [...text.matchAll(IMPORT_PATTERN)].map(([, specifier = "", nestedNames = ""]) => {
    const name = (specifier + nestedNames).replace(/.*\./, "");
    return { localName: name === "*" ? null : name, specifier, members: [] };
  });
}
