import { posix } from "node:path";

/** The manifest that each package manager writes to its installation directory for third-party code. */
const MANIFEST_PATTERNS = [
  /(?<=(?:^|\/)vendor\/)modules\.txt$/, // Go
  /(?<=(?:^|\/)vendor\/)composer\/installed\.json$/, // Composer
  /(?<=\/)\.cargo-checksum\.json$/, // Cargo, in each crate
  /(?<=(?:^|\/)Pods\/)Manifest\.lock$/, // CocoaPods
  /(?<=(?:^|\/)node_modules\/)\.(?:package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)$/,
  /(?<=\/)\.bower\.json$/, // Bower, in each package
];

/** Returns a predicate for paths under a directory that has a package manager's manifest among `basePaths`. */
export function createVendorMatcher(basePaths: string[]): (path: string) => boolean {
  const directories = new Set<string>();
  for (const path of basePaths) {
    for (const manifestPattern of MANIFEST_PATTERNS) {
      const index = path.search(manifestPattern);
      if (index > 0) directories.add(path.slice(0, index - 1));
    }
  }
  return function isVendored(path): boolean {
    const directory = posix.dirname(path);
    return directory !== path && (directories.has(directory) || isVendored(directory));
  };
}
