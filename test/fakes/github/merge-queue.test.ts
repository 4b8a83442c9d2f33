import { expect, test } from "vitest";
import { buildSourceFile, CHANGED_SOURCE, createGitHubFixture, getFirstItem } from "./fixture.ts";

async function setUpQueue() {
  const fixture = await createGitHubFixture();
  const { repo, pull, octokit } = fixture;
  repo.requireMergeQueue("main");
  return {
    ...fixture,
    enqueuePull: (head = pull.head) =>
      octokit.graphql(
        `mutation { enqueuePullRequest(input: { pullRequestId: "${pull.nodeId}", expectedHeadOid: "${head}" }) { mergeQueueEntry { id } } }`,
      ),
    dequeuePull: () =>
      octokit.graphql(
        `mutation { dequeuePullRequest(input: { id: "${pull.nodeId}" }) { mergeQueueEntry { id } } }`,
      ),
    reportAppCheck: (headSha: string | null, conclusion: string) =>
      octokit.request("POST /repos/acme/shop/check-runs" as string, {
        name: "Tribunal",
        head_sha: headSha,
        conclusion,
      }),
  };
}

test("a queue entry merges when the App's check passes on the merge group commit, not on the head", async () => {
  const { github, repo, pull, enqueuePull, reportAppCheck, queryPull } = await setUpQueue();
  repo.grantAppPermissions({ merge_queues: "read" });
  const baseSha = repo.getBranchTip("main");
  const branch = `gh-readonly-queue/main/pr-1-${baseSha}`;

  await enqueuePull();
  const groupCommit = repo.getBranchTip(branch);
  expect(github.webhooks.deliveries.slice(-2)).toMatchObject([
    { action: "enqueued" },
    {
      action: "checks_requested",
      payload: {
        merge_group: { head_sha: groupCommit, head_ref: `refs/heads/${branch}`, base_sha: baseSha },
      },
    },
  ]);
  await reportAppCheck(pull.head, "success");
  await repo.advanceQueue();
  expect(
    await queryPull(
      "isMergeQueueEnabled isInMergeQueue mergeQueueEntry { state enqueuer { login } headCommit { oid } }",
    ),
  ).toEqual({
    isMergeQueueEnabled: true,
    isInMergeQueue: true,
    mergeQueueEntry: {
      state: "AWAITING_CHECKS",
      enqueuer: { login: "tribunal" },
      headCommit: { oid: groupCommit },
    },
  });

  await reportAppCheck(groupCommit, "success");
  await repo.advanceQueue();

  expect([pull.state, pull.mergedBy, pull.isQueued]).toEqual(["merged", "tribunal[bot]", false]);
  expect(getFirstItem(repo.listCommits("main"))).toMatchObject({
    sha: groupCommit,
    parents: [baseSha, pull.head],
  });
  expect(repo.readFile("main", "cart.ts")?.content.toString()).toBe(CHANGED_SOURCE);
  expect(() => repo.getBranchTip(branch)).toThrow("no branch");
});

test("a merge group contains the preceding entries, and is rebuilt only when they change", async () => {
  const { repo, pull, reportAppCheck } = await setUpQueue();
  const secondPull = await repo.openPull({ files: { "second.ts": "second\n" } });
  const thirdPull = await repo.openPull({ files: { "third.ts": "third\n" } });
  const conflictingPull = await repo.openPull({ files: { "cart.ts": buildSourceFile({ 10: "theirs" }) } });
  for (const queuedPull of [pull, secondPull, thirdPull, conflictingPull])
    await queuedPull.enqueue("maintainer");
  expect(conflictingPull.isQueued).toBe(false);
  const initialQueueCommit = thirdPull.queueCommit;

  await reportAppCheck(pull.queueCommit, "success");
  await repo.advanceQueue();
  expect(thirdPull.queueCommit).toBe(initialQueueCommit);
  expect(repo.readFile(String(thirdPull.queueCommit), "second.ts")).not.toBeNull();

  await reportAppCheck(secondPull.queueCommit, "failure");
  await repo.advanceQueue();
  expect([secondPull.state, secondPull.isQueued]).toEqual(["open", false]);
  expect(repo.readFile(String(thirdPull.queueCommit), "second.ts")).toBeNull();
});

test("a push or a dequeue removes the entry, and no merge group webhook is sent without the permission", async () => {
  const { pull, enqueuePull, dequeuePull, takeEvents } = await setUpQueue();
  takeEvents();

  await enqueuePull();
  const previousQueueCommit = pull.queueCommit;
  await dequeuePull();
  await enqueuePull();
  expect(pull.queueCommit).not.toBe(previousQueueCommit);
  await pull.push({ "more.ts": "more\n" });

  expect(pull.isQueued).toBe(false);
  expect(takeEvents()).toEqual(
    ["enqueued", "dequeued", "enqueued", "dequeued", "synchronize"].map((action) => `pull_request.${action}`),
  );
});

test("a stale head, a draft, a missing approval and a duplicate entry are rejected", async () => {
  const { repo, pull, enqueuePull, dequeuePull } = await setUpQueue();

  await expect(enqueuePull(repo.getBranchTip("main"))).rejects.toThrow("Head branch was modified");
  await pull.convertToDraft();
  await expect(enqueuePull()).rejects.toThrow("draft");
  await pull.markReady();
  repo.requireApprovals(1);
  await expect(enqueuePull()).rejects.toThrow("approving review");
  await expect(dequeuePull()).rejects.toThrow("not in the merge queue");
  expect(pull.isQueued).toBe(false);

  await pull.submitReview("maintainer", { event: "APPROVE" });
  await enqueuePull();
  await expect(enqueuePull()).rejects.toThrow("already in the queue");
});
