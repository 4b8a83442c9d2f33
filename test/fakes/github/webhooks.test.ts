import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createGitHubFixture, getFirstItem } from "./fixture.ts";
import { ACTIONS_BY_EVENT } from "./model/events.ts";

test("a delivery passes Octokit's signature check over HTTP", async () => {
  const { github, pull, app } = await createGitHubFixture();
  const receivedPayloads: unknown[] = [];
  app.webhooks.on("pull_request.synchronize", ({ payload }) => void receivedPayloads.push(payload));
  const server = createServer(async (request, response) => {
    const getHeader = (name: string) => String(request.headers[name]);
    await app.webhooks.verifyAndReceive({
      id: getHeader("x-github-delivery"),
      name: getHeader("x-github-event"),
      signature: getHeader("x-hub-signature-256"),
      payload: await text(request),
    });
    response.end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  github.webhooks.target = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/github/webhooks`;
  const previousHead = pull.head;

  await pull.push({ "żółć.ts": "new\n" }, { authorLogin: "maintainer" });
  await github.webhooks.waitUntilDelivered();

  expect(receivedPayloads).toMatchObject([
    { before: previousHead, after: pull.head, sender: { login: "maintainer" } },
  ]);
});

test("held deliveries can be dropped, duplicated and reordered, and a failed one is not retried", async () => {
  const { github, pull } = await createGitHubFixture();
  const guids: unknown[] = [];
  github.webhooks.target = async (request) => {
    guids.push(request.headers.get("x-github-delivery"));
    return new Response(null, { status: 503 });
  };
  github.webhooks.hold();
  await pull.addComment("author", "Early");
  await pull.addComment("author", "Lost");
  const earlyDelivery = getFirstItem(github.webhooks.take());
  await pull.addComment("author", "Late");

  github.webhooks.release();
  await github.webhooks.waitUntilDelivered();
  const statuses = [await github.webhooks.send(earlyDelivery), await github.webhooks.send(earlyDelivery)];

  expect(statuses).toEqual([503, 503]);
  expect(guids).toEqual([github.webhooks.deliveries.at(-1)?.guid, earlyDelivery.guid, earlyDelivery.guid]);
});

test("payloads match GitHub's format for fork pull requests, bot reviews and issue comments", async () => {
  const { github, repo } = await createGitHubFixture();
  const findLatestPayload = (name: string) =>
    github.webhooks.deliveries.findLast(({ event }) => event === name)?.payload;
  const pull = await repo.openPull({ author: "outsider", fork: true, files: { "new.ts": "new\n" } });
  await pull.deleteFork();
  await pull.submitReview("tribunal[bot]", { event: "APPROVE" });
  await pull.reportCheck({ name: "build", conclusion: "success" });
  await pull.addComment("outsider", "Thanks");

  expect(findLatestPayload("pull_request_review")).toMatchObject({
    review: { state: "approved", body: null },
    pull_request: { head: { repo: null } },
    sender: { login: "tribunal[bot]", type: "Bot" },
    installation: { id: repo.installationId },
  });
  expect(findLatestPayload("pull_request_review")).not.toHaveProperty("pull_request.mergeable");
  expect(findLatestPayload("check_run")).toMatchObject({
    check_run: { head_sha: pull.head, pull_requests: [] },
  });
  expect(findLatestPayload("issue_comment")).toMatchObject({
    issue: { number: pull.number, pull_request: {} },
  });
});

test("no webhook is sent for a repository where the App is not installed", async () => {
  const { github, takeEvents } = await createGitHubFixture();
  takeEvents();
  const repo = await github.createRepository("acme/private", { shouldInstall: false });

  await repo.openPull({ files: { "new.ts": "new\n" } });

  expect(takeEvents()).toEqual([]);
});

test("every webhook type can be triggered, and matches its schema", async () => {
  const { github, repo, pull, octokit, takeEvents } = await createGitHubFixture();
  await repo.commitFiles("release", { "version.txt": "1\n" });
  await pull.push({ "new.ts": "new\n" });
  await pull.changeBase("release");
  await pull.edit({ title: "Better", body: "Longer" });
  await pull.convertToDraft();
  await pull.markReady();
  await pull.addLabel("author", "urgent");
  await pull.removeLabel("author", "urgent");
  await pull.requestReview("author", { user: "triager" });
  await pull.requestReview("author", { team: "reviewers" });
  const allReviewers = { reviewers: ["triager"], team_reviewers: ["reviewers"] };
  await octokit.request("DELETE /repos/acme/shop/pulls/1/requested_reviewers" as string, allReviewers);

  const comment = await pull.addComment("author", "Hello");
  await pull.editComment("author", comment, "Hello again");
  await pull.deleteComment("author", comment);
  const review = await pull.submitReview("maintainer", {
    event: "APPROVE",
    comments: [{ path: "new.ts", line: 1, body: "Hm" }],
  });
  await pull.dismissReview("maintainer", review);
  await pull.push({ "new.ts": "newer\n" });
  await pull.replyToThread("author", getFirstItem(pull.threads), "Fixed");
  await pull.editThread("maintainer", getFirstItem(pull.threads), "Hm, no");
  await pull.resolveThread("author", getFirstItem(pull.threads));
  await pull.unresolveThread("maintainer", getFirstItem(pull.threads));

  await pull.reportCheck({ name: "build" });
  await pull.reportStatus({ context: "deploy", state: "success" });
  for (const conclusion of ["skipped", "action_required"]) {
    const actions = [{ label: "Review", description: "Review it now", identifier: "review" }];
    const checkRunBody = { name: "Tribunal", head_sha: pull.head, conclusion, actions };
    await octokit.request("POST /repos/acme/shop/check-runs" as string, checkRunBody);
    await pull.rerunCheck("author");
    await pull.rerunCheck("author", { targetsSuite: true });
    await pull.pressCheckButton("author", "review");
  }

  repo.grantAppPermissions({ merge_queues: "read" });
  repo.requireMergeQueue("release");
  await pull.enqueue("maintainer");
  await pull.close();
  await pull.reopen();
  (await github.createRepository("acme/second")).uninstallApp();
  repo.grantAppPermissions({ members: "read" });
  (await github.createRepository("acme/sold")).transfer("buyer", { shouldInstall: true });
  repo.suspendApp();
  repo.unsuspendApp();
  github.renameAccount("acme", "zenith");
  repo.rename();
  repo.archive();
  repo.uninstallApp();

  github.revokeAuthorization("author");
  const expectedEvents = Object.entries(ACTIONS_BY_EVENT).flatMap(([name, actions]) =>
    actions.map((action) => [name, action].join(".")),
  );
  expect(new Set(takeEvents())).toEqual(new Set(expectedEvents));
  expect(github.violations).toEqual([]);
});
