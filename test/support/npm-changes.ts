import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { GIT_ENV } from "./git-env.ts";

/** Two releases of each package, with 4 to 731 changed files. Build output is excluded. */
const RELEASES_BY_PACKAGE = {
  immer: { baseVersion: "10.1.1", headVersion: "10.1.3", includedPaths: ["src"] },
  fastify: {
    baseVersion: "5.2.0",
    headVersion: "5.2.1",
    includedPaths: ["lib", "types", "test", "docs", "fastify.js", "fastify.d.ts"],
  },
  zod: { baseVersion: "4.1.12", headVersion: "4.1.13", includedPaths: ["src"] },
  rxjs: { baseVersion: "6.6.7", headVersion: "7.0.0", includedPaths: ["src"] },
  effect: { baseVersion: "3.10.0", headVersion: "3.12.0", includedPaths: ["src"] },
  express: { baseVersion: "4.21.2", headVersion: "5.0.0", includedPaths: ["lib", "index.js"] },
  undici: { baseVersion: "6.19.8", headVersion: "7.0.0", includedPaths: ["lib", "types", "docs"] },
  svelte: { baseVersion: "5.0.0", headVersion: "5.10.0", includedPaths: ["src"] },
  mobx: { baseVersion: "6.12.0", headVersion: "6.13.0", includedPaths: ["src"] },
  commander: { baseVersion: "11.1.0", headVersion: "12.0.0", includedPaths: ["lib", "index.js"] },
};

export type PackageName = keyof typeof RELEASES_BY_PACKAGE;
export type NpmChange = Awaited<ReturnType<typeof loadNpmChange>>;

const CACHE_DIRECTORY = join(import.meta.dirname, "../../.cache/npm-changes");

const runCommand = promisify(execFile);

/** Returns a git repository whose last commit upgrades package `name`. Tests share it, so treat it as read-only. */
export async function loadNpmChange(name: PackageName) {
  const { baseVersion, headVersion } = RELEASES_BY_PACKAGE[name];
  const dir = join(CACHE_DIRECTORY, `${name}-${baseVersion}-${headVersion}`);
  if (!existsSync(dir)) await buildChangeRepository(name, dir);
  return { name, dir, base: "HEAD~1", head: "HEAD", runGit: (...args: string[]) => runGit(dir, ...args) };
}

async function buildChangeRepository(name: PackageName, dir: string) {
  const { baseVersion, headVersion, includedPaths } = RELEASES_BY_PACKAGE[name];
  await mkdir(CACHE_DIRECTORY, { recursive: true });
  const temporaryDirectory = await mkdtemp(`${dir}-draft-`);
  const repositoryDirectory = join(temporaryDirectory, "package");
  try {
    await runCommand(
      "npm",
      ["pack", "--ignore-scripts", "--silent", `${name}@${baseVersion}`, `${name}@${headVersion}`],
      {
        cwd: temporaryDirectory,
      },
    );
    await runGit(temporaryDirectory, "init", "--quiet", "--initial-branch=main", repositoryDirectory);
    for (const version of [baseVersion, headVersion]) {
      const archivePaths = [...includedPaths, "package.json"].map((path) => `package/${path}`);
      await Promise.all(
        archivePaths.map((path) => rm(join(temporaryDirectory, path), { recursive: true, force: true })),
      );
      await runCommand("tar", ["-xzf", `${name}-${version}.tgz`, ...archivePaths], {
        cwd: temporaryDirectory,
      });
      // npm gives every file the same mtime, so git's index would miss an edit that preserves the file size.
      await runGit(repositoryDirectory, "read-tree", "--empty");
      await runGit(repositoryDirectory, "add", "--all", "--force");
      await runGit(repositoryDirectory, "commit", "--quiet", "--message", `Release ${version}`);
    }
    await rename(repositoryDirectory, dir).catch((error) => {
      // Another process may have finished the same repository first.
      if (!existsSync(dir)) throw error;
    });
  } finally {
    await rm(temporaryDirectory, { recursive: true, force: true });
  }
}

export async function runGit(cwd: string, ...args: string[]) {
  return (await runCommand("git", args, { cwd, env: GIT_ENV, maxBuffer: 2 ** 28 })).stdout;
}
