import { posix } from "node:path";

/** Without this note, an empty result would suggest that the text does not exist. */
export const UNKNOWN_PATH_NOTE = 'Not searched: "under" is not the path of a file or directory.';

/** Whether `searchPath` is one of `paths`, a directory that contains one, or the root. */
export function isKnownPath(paths: string[], searchPath: string): boolean {
  const prefix = normalizePath(searchPath);
  return prefix === "" || paths.some((path) => path === prefix || path.startsWith(`${prefix}/`));
}

/** Normalizes `path` without a trailing slash, and returns an empty string for the root. */
export function normalizePath(path: string): string {
  return posix.normalize(path).replace(/^\.\/?$|(?<=.)\/$/, "");
}
