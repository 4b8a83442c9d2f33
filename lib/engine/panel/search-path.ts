import { isKnownPath, normalizePath } from "#/lib/engine/agent/known-path.ts";
import { resolvePath } from "./cited-code.ts";

/**
 * Resolves `searchPath` as a full path, then as the suffix of a directory, then as the suffix of a file. It is returned
 * unchanged if it is unknown or ambiguous.
 */
export function resolveSearchPath(paths: string[], searchPath: string): string {
  const suffix = normalizePath(searchPath);
  if (isKnownPath(paths, suffix)) return suffix;
  const directories = paths.flatMap((path) => {
    const index = path.indexOf(`/${suffix}/`);
    return index < 0 ? [] : path.slice(0, index + 1) + suffix;
  });
  return resolvePath(directories.length > 0 ? [...new Set(directories)] : paths, suffix) ?? searchPath;
}
