import { createHmac } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { notification } from "#/db/schema/index.ts";
import { JOB_NOTIFICATION_CHANNEL } from "#/lib/adapters/queue/job-table.ts";
import { createChannelAddressStore } from "#/lib/workflows/notifications/address-store.ts";
import { startReceiver } from "#/test/adapters/outgoing-webhooks/receiver.ts";
import {
  BUGGY_LINES,
  FIXED_LINES,
  getFirstThread,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { approvePull, reportPassingCheck, startMergeFixture } from "#/test/scenarios/merge/merge-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { dumpDatabase } from "#/test/support/dump.ts";
import { buildReplaceEdit } from "#/test/support/scripted-fixer.ts";

const URL_TOKEN = "key-in-the-url";
const SIGNING_SECRET = "signing-secret";

const buildChannelEnv = (url: string, ...names: string[]) =>
  Object.fromEntries(
    names.map((name) => [`TRIBUNAL_CHANNEL_${name.toUpperCase()}_URL`, `${url}/${URL_TOKEN}/${name}`]),
  );

test("each channel receives each subscribed event once, and a webhook channel receives signed review and response events", async () => {
  const receiver = await startReceiver();
  const app = await startMergeFixture({
    env: {
      ...buildChannelEnv(receiver.url, "team", "alerts", "flows"),
      TRIBUNAL_CHANNEL_FLOWS_SECRET: SIGNING_SECRET,
    },
    policy: {
      respond: true,
      notify: [
        { name: "team", kind: "mattermost" },
        { name: "alerts", kind: "slack", events: ["review_started", "needs_a_person"] },
        { name: "flows", kind: "webhook" },
      ],
    },
    feedbackScripts: [
      {
        commentText: "findById",
        subject: "Look the user up",
        edits: [buildReplaceEdit("src/user.ts", BUGGY_LINES.query, FIXED_LINES.query)],
      },
    ],
  });
  const branch = "claude/@channel";
  const pull = await app.openPullWithActions({
    branch,
    title: "<!here> @all <@U123> [x](https://evil.test)",
    files: { "src/user.ts": `${BUGGY_LINES.query}\n` },
  });
  await app.runActions(pull, () => pull.replyToThread("author", getFirstThread(pull), "Is it that bad?"));
  await app.runActions(pull, () =>
    pull.submitReview("colleague", { event: "COMMENT", body: "Please use findById." }),
  );
  await app.runActions(pull, approvePull);
  await app.advanceMergeClock("11 minutes");
  await app.runSweep();
  await app.runActions(pull, reportPassingCheck);
  await app.runSweep();
  app.expectMerged(pull);

  const listMessageTexts = (name: string): string[] =>
    receiver.listRequestsTo(name).map(({ body }) => JSON.parse(body).text);
  const listHeadlines = (name: string) =>
    listMessageTexts(name)
      .map((text) => /^\S+ ([^:]+)/.exec(text)?.[1])
      .toSorted();
  expect(listHeadlines("team")).toEqual([
    "Approved",
    "Merged",
    "Needs attention",
    "Reply received",
    "Responded",
    "Review posted",
    "Review posted",
    "Review received",
    "Review started",
    "Review started",
  ]);
  expect(listHeadlines("alerts")).toEqual(["Needs attention", "Review started", "Review started"]);
  for (const text of [...listMessageTexts("team"), ...listMessageTexts("alerts")]) {
    expect(text).toContain(pull.url);
    expect(text).not.toMatch(/@\w|<[!@]|https:\/\/evil/);
  }

  for (const { headers, body } of receiver.listRequestsTo("flows")) {
    expect(headers["x-tribunal-signature-256"]).toBe(
      `sha256=${createHmac("sha256", SIGNING_SECRET).update(body).digest("hex")}`,
    );
    expect(headers["x-tribunal-event"]).toBe(JSON.parse(body).event);
  }
  const payloads = receiver
    .listRequestsTo("flows")
    .map(({ body }) => JSON.parse(body))
    .toSorted((a, b) => a.iteration - b.iteration);
  const mattermostAction = { send_notification: false, message: "" };
  expect(payloads).toMatchObject([
    {
      event: "github_review_generated",
      mode: "review",
      iteration: 1,
      pr: { number: pull.number, url: pull.url, author: "author", branch },
      review: {
        decision: "REQUEST_CHANGES",
        files_reviewed: 1,
        lines_changed: { additions: 1, deletions: 0 },
        comments: { total: 1, critical: 1, important: 0, nice_to_have: 0 },
        critical_issues: [
          { file: "src/user.ts", line: 1, issue: "SQL injection through the id", severity: "critical" },
        ],
      },
      actions_requested: {
        github: { create_review: false, review_body: "", inline_comments: [] },
        mattermost: mattermostAction,
      },
    },
    {
      event: "github_review_responded",
      mode: "respond",
      iteration: 3,
      pr: { number: pull.number, url: pull.url, reviewer: "colleague" },
      response: { comments_addressed: 1, commits_made: 1, fixes_applied: 1, discussions_opened: 0 },
      commits: [
        {
          sha: pull.head,
          message: expect.stringContaining("Look the user up"),
          files_changed: ["src/user.ts"],
        },
      ],
      actions_requested: { github: { reply_to_comments: false, replies: [] }, mattermost: mattermostAction },
    },
    { event: "github_review_generated", iteration: 4, review: { decision: "APPROVE", critical_issues: [] } },
  ]);
});

test("an unresponsive receiver delays no review and is retried, and its URL is not disclosed", async () => {
  const stderrSpy = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => stderrSpy.mockRestore());
  let isReceiverAvailable = false;
  let releaseResponse = () => {};
  const delayedResponse = new Promise<undefined>((resolve) => {
    releaseResponse = () => resolve(undefined);
  });
  const receiver = await startReceiver(({ path }) => {
    if (path.endsWith("/slow")) return delayedResponse;
    if (path.endsWith("/moved")) return { status: 307, headers: { location: "/elsewhere" } };
    if (path.endsWith("/dead")) return "disconnect";
    return isReceiverAvailable ? undefined : { status: 503 };
  });
  const app = await startCartFixture({ env: { LOG_LEVEL: "trace" } });
  await app.runtime.configuration.updateSettings("owner", () => ({
    allowedHosts: [new URL(receiver.url).host],
  }));
  const addressStore = createChannelAddressStore(app.runtime, { kind: "repository", id: app.repo.id });
  for (const name of ["slow", "down", "dead", "moved", "unsigned"])
    await addressStore.storeAddress(
      name,
      { url: `${receiver.url}/${URL_TOKEN}/${name}`, secret: null },
      "maintainer",
    );
  await app.setPolicy({
    notify: [
      ...["slow", "down", "dead", "moved", "unset"].map((name) => ({
        name,
        kind: "slack" as const,
        events: ["review_started" as const],
      })),
      { name: "unsigned", kind: "webhook" },
    ],
  });
  const retryNotifications = async () => {
    await app.db.execute(sql`update pgboss.job set start_after = now() where name = 'notify'`);
    await app.db.execute(sql`select pg_notify(${JOB_NOTIFICATION_CHANNEL}, 'notify')`);
    await app.waitUntilIdle();
  };

  const pull = await app.repo.openPull({ files: { "src/a.ts": "export const a = 1;\n" } });
  await expect.poll(() => getBotOutput(pull).check?.conclusion).toBe("success");
  expect(await app.db.select().from(notification)).toContainEqual(
    expect.objectContaining({ channel: "slow", status: "pending" }),
  );
  releaseResponse();
  await app.waitUntilIdle();
  isReceiverAvailable = true;
  await app.db.execute(
    sql`update notification set created_at = created_at - interval '25 hours' where channel = 'dead'`,
  );
  while (await app.db.$count(notification, eq(notification.status, "pending"))) await retryNotifications();

  const rows = await app.db.select().from(notification);
  expect(Object.fromEntries(rows.map(({ channel, status, error }) => [channel, [status, error]]))).toEqual({
    slow: ["sent", null],
    down: ["sent", null],
    dead: ["failed", expect.stringContaining("is unreachable")],
    moved: ["failed", "The receiver returned HTTP 307"],
    unset: ["failed", "The channel has no address"],
    unsigned: ["failed", expect.stringContaining("The channel's secret must be set")],
  });
  expect([...receiver.listRequestsTo("elsewhere"), ...receiver.listRequestsTo("unsigned")]).toEqual([]);
  const attempts = receiver
    .listRequestsTo("down")
    .map(({ headers, body }) => `${headers["x-tribunal-delivery"]} ${body}`);
  const retriedRow = rows.find(({ channel }) => channel === "down");
  expect(attempts.length).toBeGreaterThan(1);
  expect(new Set(attempts)).toEqual(new Set([`${retriedRow?.deliveryId} ${retriedRow?.body}`]));

  const serializedOutput = JSON.stringify([
    await dumpDatabase(app.db),
    stderrSpy.mock.calls,
    app.github.requests,
  ]);
  expect(serializedOutput).toContain(retriedRow?.deliveryId);
  expect(serializedOutput).toContain("A notification was not delivered");
  expect(serializedOutput).not.toContain(URL_TOKEN);
});
