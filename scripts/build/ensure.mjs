// This module is plain JavaScript, because it runs before dependencies are installed.
import "../require-node.mjs";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installDependencies, isInstalled } from "./install.mjs";
import { TARGETS } from "./targets.mjs";

/**
 * Installs missing dependencies and builds outdated targets. Writes nothing to stdout.
 * @param {string[]} names Keys of TARGETS.
 */
export async function ensureTargets(names) {
  if (!isInstalled()) installDependencies();
  await buildTargets(names);
}

/** Builds each outdated target in `names`, without installing dependencies. */
export async function buildTargets(names) {
  for (const name of names) {
    if (!isBuilt(TARGETS[name])) await buildExclusively(TARGETS[name]);
  }
}

/** Concurrent commands wait for the lock, and then skip a build that is already up to date. */
async function buildExclusively(target) {
  const { default: lockfile } = await import("proper-lockfile");
  const unlock = await lockfile.lock(`node_modules/.tribunal-${target.outputDirectory}`, {
    realpath: false,
    retries: { forever: true, maxTimeout: 1000 },
  });
  try {
    if (isBuilt(target)) return;
    const inputsHash = hashInputs(target);
    await target.build();
    writeFileSync(getStampPath(target), inputsHash);
  } finally {
    await unlock();
  }
}

function isBuilt(target) {
  return (
    existsSync(getStampPath(target)) && readFileSync(getStampPath(target), "utf8") === hashInputs(target)
  );
}

function getStampPath({ outputDirectory }) {
  return join(outputDirectory, "inputs.sha256");
}

function hashInputs({ directories, files }) {
  const nestedFiles = directories
    .flatMap((directory) => readdirSync(directory, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash("sha256");
  for (const path of [...files, ...nestedFiles].sort()) hash.update(`${path}\0`).update(readFileSync(path));
  return hash.digest("hex");
}
