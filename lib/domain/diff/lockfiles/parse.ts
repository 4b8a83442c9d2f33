import { posix } from "node:path";
import type { LockEntry } from "./entry.ts";

/** Throws if `text` is not a lock file of the parser's format. */
export type LockParser = (text: string) => LockEntry[];

const loadNpmParser = async (): Promise<LockParser> => (await import("./npm.ts")).parseNpmLock;
const loadTomlParser = async (): Promise<LockParser> => (await import("./toml.ts")).parseTomlLock;
const loadGoParser = async (): Promise<LockParser> => (await import("./go.ts")).parseGoSum;

const PARSER_LOADERS_BY_FILE_NAME = new Map<string, () => Promise<LockParser>>([
  ["package-lock.json", loadNpmParser],
  ["npm-shrinkwrap.json", loadNpmParser],
  ["pnpm-lock.yaml", async () => (await import("./pnpm.ts")).parsePnpmLock],
  ["yarn.lock", async () => (await import("./yarn.ts")).parseYarnLock],
  ["Cargo.lock", loadTomlParser],
  ["uv.lock", loadTomlParser],
  ["poetry.lock", loadTomlParser],
  ["go.sum", loadGoParser],
  ["go.work.sum", loadGoParser],
]);

/** Returns null if the file name in `path` has no parser. */
export async function loadLockParser(path: string): Promise<LockParser | null> {
  return (await PARSER_LOADERS_BY_FILE_NAME.get(posix.basename(path))?.()) ?? null;
}
