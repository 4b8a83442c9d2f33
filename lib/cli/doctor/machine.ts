import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { MIGRATIONS_DIRECTORY } from "#/db/open.ts";
import { createGit } from "#/lib/adapters/git/process.ts";
import manifest from "#/package.json" with { type: "json" };
import {
  type CheckResult,
  createFailResult,
  createFailureHandler,
  createOkResult,
  createWarnResult,
  isVersionAtLeast,
} from "./check.ts";

/** The first version with `rev-list --no-commit-header`. */
const MIN_GIT_VERSION = "2.33";
const MIN_FREE_GB = 1;

export function checkNode(version = process.versions.node): CheckResult {
  const minVersion = manifest.engines.node.replace(">=", "");
  return isVersionAtLeast(version, minVersion)
    ? createOkResult(version)
    : createFailResult(`${version} is too old.`, `Install Node ${minVersion} or later.`);
}

export async function checkGit(): Promise<CheckResult> {
  const hint = `Install git ${MIN_GIT_VERSION} or later, built with PCRE, and put it on the PATH.`;
  const git = createGit({ cwd: MIGRATIONS_DIRECTORY });
  try {
    const [version = ""] = /\d+(\.\d+)+/.exec(await git.run(["--version"])) ?? [];
    if (!isVersionAtLeast(version, MIN_GIT_VERSION)) return createFailResult(`${version} is too old.`, hint);
    await git.run(["grep", "--no-index", "--quiet", "--perl-regexp", "\\w+"], { okStatuses: [0, 1] });
    return createOkResult(version);
  } catch (error) {
    return createFailureHandler(hint)(error);
  }
}

export function checkDataDirectory(dataDir: string): CheckResult {
  let existingAncestor = dataDir;
  while (!existsSync(existingAncestor)) existingAncestor = dirname(existingAncestor);
  const hint = "Set TRIBUNAL_DATA_DIR to a directory that this user can write to.";
  const stats = statSync(existingAncestor);
  if (!stats.isDirectory()) return createFailResult(`${existingAncestor} is not a directory.`, hint);
  try {
    accessSync(existingAncestor, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    return createFailureHandler(hint)(error);
  }
  const { bavail, bsize } = statfsSync(existingAncestor);
  const freeGb = (bavail * bsize) / 1e9;
  const statusText = `${dataDir}${existingAncestor === dataDir ? "" : " will be created at the first start"}, ${freeGb.toFixed(1)} GB free`;
  if (freeGb < MIN_FREE_GB)
    return createWarnResult(statusText, "Free disk space. The mirrors subdirectory is safe to delete.");
  const isWorldAccessible =
    existingAncestor === dataDir && process.platform !== "win32" && (stats.mode & 0o007) !== 0;
  return isWorldAccessible
    ? createWarnResult(
        `Every user can access ${dataDir}, which contains private code.`,
        "Run chmod 700 on it.",
      )
    : createOkResult(statusText);
}
