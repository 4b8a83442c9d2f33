import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** npm's hidden lockfile, which lists the installed packages. */
const INSTALLED_LOCKFILE = "node_modules/.package-lock.json";

export function isInstalled() {
  if (!existsSync(INSTALLED_LOCKFILE)) return false;
  const installedPackages = readLockedPackages(INSTALLED_LOCKFILE);
  return Object.entries(readLockedPackages("package-lock.json")).every(
    ([path, { version, optional }]) =>
      path === "" || optional || installedPackages[path]?.version === version,
  );
}

export function installDependencies() {
  console.error("Installing dependencies…");
  const command = existsSync("node_modules") ? "install" : "ci";
  // The flags of an outer `npm install --global` or `npm pack --dry-run` are inherited as environment variables.
  const localFlags = ["--global=false", "--location=project", "--dry-run=false", "--prefix=."];
  const { status } = spawnSync(
    "npm",
    [command, ...localFlags, "--include=dev", "--ignore-scripts", "--loglevel=error"],
    {
      stdio: ["ignore", process.stderr, process.stderr],
    },
  );
  if (status !== 0) process.exit(status ?? 1);
}

function readLockedPackages(lockFile) {
  return JSON.parse(readFileSync(lockFile, "utf8")).packages;
}
