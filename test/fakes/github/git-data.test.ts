import { expect, test } from "vitest";
import { CHANGED_SOURCE, createGitHubFixture, getFirstItem, REPOSITORY_PARAMS } from "./fixture.ts";

const FILE_FIELDS = { mode: "100644", type: "blob" };
const NOTE_ENTRY = { ...FILE_FIELDS, path: "note.txt", content: "note\n" };

async function setUpGitData() {
  const fixture = await createGitHubFixture();
  const { octokit, pull, queryPull } = fixture;
  const postGitObject = async (objectKind: string, body: object) =>
    (await octokit.request(`POST /repos/acme/shop/git/${objectKind}`, { ...body })).data;
  const { commits } = await queryPull("commits(last: 1) { nodes { commit { tree { oid } } } }");
  const headTreeFields = { base_tree: commits.nodes[0].commit.tree.oid };
  const parents = [pull.head];

  async function createTestCommit(entries: object[], options: object = {}) {
    const tree = await postGitObject("trees", { ...headTreeFields, tree: entries });
    return postGitObject("commits", {
      message: "Fix the cart\n\nAs asked.",
      tree: tree.sha,
      parents,
      ...options,
    });
  }
  const updateBranchRef = (branch: string, sha: string, isForced = false) =>
    octokit.request("PATCH /repos/{owner}/{repo}/git/refs/{ref}", {
      ...REPOSITORY_PARAMS,
      ref: `heads/${branch}`,
      sha,
      force: isForced,
    });
  return { ...fixture, postGitObject, createTestCommit, updateBranchRef };
}

test("a commit created through the API preserves bytes and modes, is signed, and updates the pull request's head", async () => {
  const { github, repo, pull, postGitObject, createTestCommit, updateBranchRef } = await setUpGitData();
  const previousHead = pull.head;
  const content = Buffer.from([0xff, 0x0d, 0x0a, 0x41]);
  const blob = await postGitObject("blobs", { content: content.toString("base64"), encoding: "base64" });
  const createdCommit = await createTestCommit([
    { path: "bin/żółć *.sh", mode: "100755", type: "blob", sha: blob.sha },
    { ...FILE_FIELDS, path: "untouched.ts", sha: null },
  ]);
  expect(pull.head).toBe(previousHead);

  await updateBranchRef(pull.branch, createdCommit.sha);

  expect(createdCommit.author.email).toBe(`${github.app.botId}+tribunal[bot]@users.noreply.github.com`);
  expect(getFirstItem(repo.listCommits(pull.branch))).toEqual({
    sha: pull.head,
    message: "Fix the cart\n\nAs asked.",
    parents: [previousHead],
    author: "tribunal[bot]",
    verified: true,
  });
  expect(repo.readFile(pull.branch, "bin/żółć *.sh")).toEqual({ content, mode: "100755" });
  expect(repo.readFile(pull.head, "cart.ts")?.content.toString()).toBe(CHANGED_SOURCE);
  expect(repo.readFile(pull.head, "untouched.ts")).toBeNull();
  expect(github.webhooks.deliveries.at(-1)).toMatchObject({
    action: "synchronize",
    payload: { before: previousHead, after: createdCommit.sha, sender: { login: "tribunal[bot]" } },
  });
});

test("a commit with an explicit author, committer or signature is not signed by GitHub", async () => {
  const { createTestCommit } = await setUpGitData();
  const identity = { name: "author", email: "author@example.com" };

  for (const options of [{ author: identity }, { committer: identity }, { signature: "made up" }]) {
    expect((await createTestCommit([NOTE_ENTRY], options)).verification.verified).toBe(false);
  }
});

test("a tree without a base contains only the given entries", async () => {
  const { postGitObject } = await setUpGitData();

  expect((await postGitObject("trees", { tree: [NOTE_ENTRY] })).tree).toMatchObject([{ path: "note.txt" }]);
});

test("missing objects, malformed paths and deletions of missing files are rejected", async () => {
  const { createTestCommit } = await setUpGitData();
  const missingSha = "1".repeat(40);

  await expect(createTestCommit([{ ...FILE_FIELDS, path: "a.ts", sha: missingSha }])).rejects.toThrow(
    "not a valid blob",
  );
  await expect(createTestCommit([{ ...FILE_FIELDS, path: "a.ts", sha: null }])).rejects.toThrow(
    "BadObjectState",
  );
  await expect(createTestCommit([{ ...NOTE_ENTRY, path: "a/../b.ts" }])).rejects.toThrow("malformed path");
  await expect(createTestCommit([NOTE_ENTRY], { parents: [missingSha] })).rejects.toThrow("Parent SHA");
  await expect(createTestCommit([NOTE_ENTRY], { tree: missingSha })).rejects.toThrow("Tree SHA");
});

test("a non-fast-forward ref update requires force, and slashes in the ref may be unescaped", async () => {
  const { pull, octokit, createTestCommit, updateBranchRef } = await setUpGitData();
  const { sha } = await createTestCommit([NOTE_ENTRY]);
  const concurrentHead = await pull.push({ "other.ts": "other\n" });

  await expect(updateBranchRef(pull.branch, sha)).rejects.toThrow("not a fast forward");
  expect(pull.head).toBe(concurrentHead);

  await octokit.request(`PATCH /repos/acme/shop/git/refs/heads/${pull.branch}`, { sha, force: true });
  expect(pull.head).toBe(sha);
});

test("a ref update is rejected for a protected branch, a missing branch or an unauthorized workflow change", async () => {
  const { repo, pull, createTestCommit, updateBranchRef, takeEvents } = await setUpGitData();
  const originalTipShas = [repo.getBranchTip("main"), pull.head];
  const noteCommit = await createTestCommit([NOTE_ENTRY]);
  const workflowCommit = await createTestCommit([{ ...NOTE_ENTRY, path: ".github/workflows/ci.yml" }]);
  repo.protectBranch("main");
  takeEvents();

  await expect(updateBranchRef("main", noteCommit.sha)).rejects.toThrow("Protected branch");
  await expect(updateBranchRef("nowhere", noteCommit.sha)).rejects.toThrow("Reference does not exist");
  await expect(updateBranchRef(pull.branch, workflowCommit.sha)).rejects.toMatchObject({ status: 403 });

  expect([repo.getBranchTip("main"), pull.head]).toEqual(originalTipShas);
  expect(takeEvents()).toEqual([]);
});
