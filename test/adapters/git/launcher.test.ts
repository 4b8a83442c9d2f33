import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { spawnGitInLauncher } from "#/lib/adapters/git/launcher/client.ts";
import { spawnGit } from "#/lib/adapters/git/launcher/spawn-git.ts";
import { createGit } from "#/lib/adapters/git/process.ts";
import { createRepository, createTemporaryDirectory } from "#/test/support/git-repository.ts";

/** Starts a fake git that prints its PID and parent PID, and then sleeps. */
async function startSleepingGit(options) {
  const cwd = createTemporaryDirectory();
  writeFileSync(join(cwd, "git"), "#!/bin/sh\necho $$ $PPID\nexec sleep 600\n", { mode: 0o755 });
  const outputStream = createGit({ cwd, env: { PATH: `${cwd}:${process.env.PATH}` }, ...options }).stream([
    "wait",
  ]);
  const [pid, parentPid] = String((await outputStream.next()).value)
    .split(" ")
    .map(Number);
  return { outputStream, pid, parentPid };
}

function waitForExit(pid) {
  return vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), {
    timeout: 60_000,
    interval: 10,
  });
}

describe.each([spawnGit, spawnGitInLauncher].map((spawn) => [spawn.name, spawn]))("%s", (_, spawn) => {
  test("passes large input and output of concurrent commands unchanged", async () => {
    const git = createGit({ cwd: createRepository().dir, spawn });
    const texts = ["é\0", "b", "c"].map((text) => text.repeat(500_000));
    const roundTripBlob = async (input) =>
      git.run(["cat-file", "blob", (await git.run(["hash-object", "-w", "--stdin"], { input })).trim()]);
    expect(await Promise.all(texts.map(roundTripBlob))).toEqual(texts);
  });

  test("reports a failed command, and a failure to spawn git", async () => {
    const cwd = createTemporaryDirectory();
    const git = createGit({ cwd, spawn });
    await expect(git.run(["init", "--bare", "a", "b"])).rejects.toThrow("git init failed: usage");
    await expect(git.withOptions({ env: { PATH: cwd } }).run(["version"])).rejects.toThrow(
      /Could not run git.*ENOENT/,
    );
  });

  test("kills git when the reader stops early", async () => {
    const { outputStream, pid } = await startSleepingGit({ spawn });
    await outputStream.return();
    await waitForExit(pid);
  });

  test("kills git on abort, and rejects with the reason", async () => {
    const controller = new AbortController();
    const { outputStream, pid } = await startSleepingGit({ spawn, signal: controller.signal });
    const pendingRead = outputStream.next();
    controller.abort(new Error("The caller aborted"));
    await expect(pendingRead).rejects.toThrow("The caller aborted");
    await waitForExit(pid);
  });
});

test("a killed launcher fails its running commands, and the next command spawns a new launcher", async () => {
  const { outputStream, pid, parentPid } = await startSleepingGit({ spawn: spawnGitInLauncher });
  expect(parentPid).not.toBe(process.pid);
  const pendingRead = outputStream.next();
  process.kill(parentPid, "SIGKILL");
  await expect(pendingRead).rejects.toThrow("Could not run git");
  process.kill(pid);
  await waitForExit(parentPid);

  const git = createGit({ cwd: createTemporaryDirectory(), spawn: spawnGitInLauncher });
  expect(await git.run(["version"])).toContain("git version");
});
