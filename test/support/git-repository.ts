import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { GIT_ENV } from "./git-env.ts";

/** Maps a file path to its content. A null content deletes the file. */
export type FileContentsByPath = Record<string, string | Uint8Array | null>;

const env = {
  ...GIT_ENV,
  // Disables auto maintenance, which spawns an extra process for each commit.
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "maintenance.auto",
  GIT_CONFIG_VALUE_0: "false",
};

export function createTemporaryDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "tribunal-test-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

function execGit(cwd: string, args: string[]) {
  return execFileSync("git", args, {
    cwd,
    env,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  }).trimEnd();
}

let emptyRepositoryDirectory: string | undefined;

/** Runs `git init` once per worker, because copying its result is faster. The global teardown deletes the directory. */
function getEmptyRepositoryDirectory() {
  if (!emptyRepositoryDirectory) {
    emptyRepositoryDirectory = mkdtempSync(join(tmpdir(), "empty-repository-"));
    execGit(emptyRepositoryDirectory, ["init", "--quiet", "--initial-branch=main", "--template="]);
  }
  return emptyRepositoryDirectory;
}

/** Creates a repository on `main` whose first commit contains `files`. If `files` is omitted, there is no commit. */
export function createRepository(files?: FileContentsByPath) {
  const dir = createTemporaryDirectory();
  cpSync(getEmptyRepositoryDirectory(), dir, { recursive: true });
  const runGit = (...args: string[]) => execGit(dir, args);

  function writeFiles(changedFiles: FileContentsByPath) {
    for (const [path, content] of Object.entries(changedFiles)) {
      const absolutePath = join(dir, path);
      if (content === null) {
        rmSync(absolutePath, { recursive: true, force: true });
      } else {
        mkdirSync(dirname(absolutePath), { recursive: true });
        writeFileSync(absolutePath, content);
      }
    }
  }

  function commitFiles(changedFiles: FileContentsByPath, message = "Change files") {
    writeFiles(changedFiles);
    runGit("add", "--all");
    // The summary starts with "[branch SHA]", which saves a `git rev-parse`.
    const commitSummary = runGit("-c", "core.abbrev=no", "commit", "--allow-empty", "--message", message);
    return /(\w{40})\]/.exec(commitSummary)[1];
  }

  if (files) commitFiles(files, "Start");
  return { dir, runGit, writeFiles, commitFiles };
}
