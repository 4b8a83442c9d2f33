import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { createGitHubFixture } from "./fixture.ts";
import { GIT_ENV } from "./git/bare-repository.ts";

async function runGit(directory: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)("git", args, { cwd: directory, env: GIT_ENV })).stdout.trim();
}

async function createEmptyMirror(): Promise<string> {
  const directory = await mkdtemp(join(tmpdir(), "mirror-"));
  onTestFinished(() => rm(directory, { recursive: true }));
  await runGit(directory, "init", "--bare");
  return directory;
}

const buildUrlWithCredentials = (url: string, credentials: string) =>
  `${url.replace("//", `//${credentials}@`)}.git`;

test.each([0, 2])(
  "git protocol %i fetches a commit by SHA, and a fork's head by its pull request ref",
  async (protocolVersion) => {
    const { repo, pull, mintToken } = await createGitHubFixture();
    const previousHead = pull.head;
    await pull.push({ "new.ts": "new\n" });
    const forkPull = await repo.openPull({ author: "outsider", fork: true, files: { "fork.ts": "fork\n" } });
    const mirrorDirectory = await createEmptyMirror();
    const url = buildUrlWithCredentials(repo.url, `x-access-token:${await mintToken()}`);

    await runGit(
      mirrorDirectory,
      "-c",
      `protocol.version=${protocolVersion}`,
      "fetch",
      url,
      previousHead,
      "refs/pull/2/head:refs/fork",
    );

    expect(await runGit(mirrorDirectory, "log", "-1", "--format=%s", previousHead)).toBe("Change the cart");
    expect(await runGit(mirrorDirectory, "rev-parse", "refs/fork")).toBe(forkPull.head);
    expect(await runGit(mirrorDirectory, "ls-remote", "--refs", url)).not.toMatch(
      new RegExp(`${forkPull.branch}|scratch`),
    );
  },
);

test("fetching requires a valid token with read access to the repository's contents", async () => {
  const { github, repo, mintToken } = await createGitHubFixture();
  const otherRepository = await github.createRepository("acme/other");
  const listRemoteRefs = (credentials: string) =>
    runGit(tmpdir(), "ls-remote", buildUrlWithCredentials(repo.url, credentials));
  const token = await mintToken();

  await expect(runGit(tmpdir(), "ls-remote", repo.url)).rejects.toThrow("could not read Username");
  await expect(listRemoteRefs(`someone:${token}`)).rejects.toThrow("Authentication failed");
  await expect(
    listRemoteRefs(`x-access-token:${await mintToken({ permissions: { checks: "read" } })}`),
  ).rejects.toThrow("403");
  await expect(
    listRemoteRefs(`x-access-token:${await mintToken({ repository_ids: [otherRepository.id] })}`),
  ).rejects.toThrow("not found");
  await expect(listRemoteRefs(`x-access-token:${token}`)).resolves.toContain("refs/heads/main");
  github.expireTokens();
  await expect(listRemoteRefs(`x-access-token:${token}`)).rejects.toThrow("Authentication failed");
});

test("a rebase rewrites the commits, and a merge from the base adds one", async () => {
  const { repo, pull, queryPull } = await createGitHubFixture();
  const initialBaseTip = repo.getBranchTip("main");
  const secondBaseTip = await repo.commitFiles("main", { "one.ts": "1\n" });
  expect(await queryPull("baseRefOid")).toEqual({ baseRefOid: initialBaseTip });

  const rebasedHead = await pull.rebase();
  const thirdBaseTip = await repo.commitFiles("main", { "two.ts": "2\n" });
  await pull.mergeBaseBranch();

  expect(await runGit(repo.gitDir, "rev-parse", `${rebasedHead}^`)).toBe(secondBaseTip);
  expect(await runGit(repo.gitDir, "log", "-1", "--format=%P", "refs/pull/1/head")).toBe(
    `${rebasedHead} ${thirdBaseTip}`,
  );
  expect(await queryPull("baseRefOid commits { totalCount }")).toEqual({
    baseRefOid: thirdBaseTip,
    commits: { totalCount: 2 },
  });
});

test("a commit preserves file modes and binary content", async () => {
  const { repo, pull } = await createGitHubFixture();

  await pull.push({
    "run.sh": { content: "true\r\n", mode: "100755" },
    link: { content: "run.sh", mode: "120000" },
    module: { content: "1".repeat(40), mode: "160000" },
    "cart.ts": null,
    "untouched.ts": Buffer.from([0, 255, 10]),
  });

  const treeListing = await runGit(
    repo.gitDir,
    "ls-tree",
    "--format=%(objectmode) %(objectsize) %(path)",
    pull.head,
  );
  expect(treeListing.split("\n")).toEqual([
    "120000 6 link",
    "160000 - module",
    "100755 6 run.sh",
    "100644 3 untouched.ts",
  ]);
});

test("a repository and a pull request can be copied from disk", async () => {
  const { github, repo, pull } = await createGitHubFixture();

  const copiedRepository = await github.createRepository("acme/copy", { fromGit: repo.gitDir });
  const copiedPull = await copiedRepository.openPull({ fromGit: { dir: repo.gitDir, ref: pull.branch } });

  expect([copiedRepository.getBranchTip("main"), copiedPull.head]).toEqual([
    repo.getBranchTip("main"),
    pull.head,
  ]);
});
