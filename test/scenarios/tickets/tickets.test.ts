import { expect, test } from "vitest";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { startJira } from "#/test/fakes/trackers/jira.ts";
import { startLinear } from "#/test/fakes/trackers/linear.ts";
import { CLEAN_FILES } from "#/test/scenarios/review/changes.ts";
import { getBotOutput, SMALL_PANEL_POLICY, startTestApp } from "#/test/scenarios/test-app.ts";
import { createUserApi, setInstanceOwner } from "#/test/support/api.ts";
import { dumpDatabase } from "#/test/support/dump.ts";
import { COLLABORATOR_ROLES } from "#/test/support/test-environment.ts";
import { registerTrackerCleanup } from "#/test/support/trackers.ts";

const RATE_LIMIT_REPLY = { error: { status: 429, type: "rate_limit_error", retryAfter: 1800 } };

async function startAppWithLinear(policy = {}) {
  const linear = await registerTrackerCleanup(
    startLinear([
      {
        identifier: "ENG-1",
        title: "Private refunds",
        description: `Use ${githubToken}. ${"x ".repeat(3000)}`,
      },
    ]),
  );
  const app = await startTestApp({
    policy: { ...SMALL_PANEL_POLICY, linear_teams: ["ENG"], ...policy },
    env: { TRIBUNAL_LINEAR_URL: linear.url, TRIBUNAL_LINEAR_TOKEN: linear.token },
  });
  return { app, linear };
}

test("a review reads the tickets that trusted authors reference, and lists the omitted ones with the reason", async () => {
  const { app, linear } = await startAppWithLinear({
    jira_projects: ["SHOP"],
    issue_repositories: ["plans", "vault"],
  });
  const jira = await registerTrackerCleanup(
    startJira("cloud", [{ key: "SHOP-2", summary: "Private coupons" }]),
  );
  for (const [name, title, options] of [
    ["plans", "Private plan", { collaborators: COLLABORATOR_ROLES }],
    ["vault", "Private vault", {}],
    ["unlisted", "Private notes", { collaborators: COLLABORATOR_ROLES }],
    ["roadmap", "Public roadmap", { private: false }],
  ])
    (await app.github.createRepository(`acme/${name}`, { files: { a: "a\n" }, ...options })).openIssue({
      title,
    });
  await setInstanceOwner(app, "maintainer");
  const { client } = await createUserApi(app, "maintainer");
  const { url, email, token } = jira;
  await expect(client.trackers.setJira({ url, email, token: "wrong" })).rejects.toMatchObject({
    status: 400,
  });
  await expect(client.trackers.setLinear({ token })).rejects.toMatchObject({ status: 409 });
  expect(await client.trackers.setJira({ url, email, token })).toMatchObject({
    linear: { source: "environment" },
    jira: { source: "stored", url },
  });
  expect((await client.activity.audit({ topic: "instance" })).items).toMatchObject([
    { actor: "maintainer", description: `set the Jira credentials for ${url}` },
  ]);

  const options = {
    title: "SHOP-2 Add coupons",
    body: "ENG-9 acme/plans#1 acme/vault#1 acme/unlisted#1 acme/roadmap#1 acme/missing#1",
  };
  async function reviewPull(branch, { editor, author = "author" } = {}) {
    const startIndex = app.model.calls.length;
    const pull = await app.openPull(CLEAN_FILES, { ...options, branch, author, draft: true });
    if (editor) await pull.edit(options, editor);
    await pull.markReady();
    await app.runAndWaitUntilIdle(pull.addComment("maintainer", "@tribunal review"));
    const [{ context }] = app.listModelRequests(startIndex);
    return { context, titles: context.match(/(Private|Public) \w+/g), summary: getBotOutput(pull).summary };
  }

  const { context, titles, summary } = await reviewPull("eng-1-refunds");
  expect(titles).toEqual(["Private refunds", "Private coupons", "Private plan", "Public roadmap"]);
  expect(context).toMatch(/<data id="\w+">\nENG-1 Private refunds\nUse \[masked secret\]/);
  for (const line of [
    "Applied: ticket `ENG-1`, truncated",
    "Omitted: ticket `ENG-9`, does not exist",
    "Omitted: ticket `acme/vault#1`, does not exist",
    "Omitted: ticket `acme/unlisted#1`, not public",
    "Omitted: ticket `acme/missing#1`, not public",
  ])
    expect(summary).toContain(line);

  const trackerRequestCount = linear.requests.length + jira.requests.length;
  const untrustedReview = await reviewPull("eng-1-untrusted", { author: "triager" });
  expect(untrustedReview.titles).toEqual(["Public roadmap"]);
  expect(untrustedReview.summary).toContain("`ENG-1`, named by an untrusted author");
  expect(linear.requests.length + jira.requests.length).toBe(trackerRequestCount);

  linear.override = { status: 503 };
  const editedReview = await reviewPull("eng-1-edited", { editor: "summary[bot]" });
  expect(editedReview.titles).toEqual(["Public roadmap"]);
  expect(editedReview.summary).toContain("`ENG-1`, the tracker is unavailable");

  const databaseDump = await dumpDatabase(app.db);
  for (const secret of [githubToken, jira.token, linear.token]) expect(databaseDump).not.toContain(secret);
});

test("a resumed review reuses its tickets and lessons, unless the repository has become public", async () => {
  const { app, linear } = await startAppWithLinear();
  const { client } = await createUserApi(app, "maintainer");
  const accountId = app.repo.ownerId;
  await client.lessons.addToAccount({ accountId, text: "Shared lesson", allowsPublic: true });
  app.panel.interceptRequest = () => RATE_LIMIT_REPLY;
  const pull = await app.openPull(CLEAN_FILES, { title: "ENG-1" });
  async function resumeReview() {
    await app.advanceClock("31 minutes");
    return app
      .listModelRequests()
      .at(-1)
      .context.match(/(Private|Shared) \w+/g);
  }

  await client.lessons.addToAccount({ accountId, text: "Private lesson" });
  const callCount = app.model.calls.length;
  expect(await resumeReview()).toEqual(["Shared lesson", "Private refunds"]);
  expect(app.model.calls.length).toBeGreaterThan(callCount);

  app.repo.makePublic();
  app.panel.interceptRequest = () => undefined;
  expect(await resumeReview()).toEqual(["Shared lesson"]);
  expect(linear.requests).toHaveLength(1);
  for (const sourceLabel of ["ticket `ENG-1`", "lesson `L-2`"])
    expect(getBotOutput(pull).summary).toContain(`${sourceLabel}, not available to a public repository`);
});

test("another account cannot read this account's lessons, and reads tickets only once the owner allows it", async () => {
  const { app } = await startAppWithLinear();
  await setInstanceOwner(app, "maintainer");
  const { client } = await createUserApi(app, "maintainer");
  await client.instance.allowAccount({ name: "partner" });
  const repo = await app.runAndWaitUntilIdle(
    app.github.createRepository("partner/site", { files: { a: "a\n" }, collaborators: { guest: "admin" } }),
  );
  await client.lessons.addToAccount({ accountId: app.repo.ownerId, text: "Private lesson" });
  async function listPrivateTexts() {
    await app.runAndWaitUntilIdle(repo.openPull({ author: "guest", title: "ENG-1", files: CLEAN_FILES }));
    return app
      .listModelRequests()
      .at(-1)
      .context.match(/Private \w+/g);
  }

  expect(await listPrivateTexts()).toBeNull();
  await client.trackers.setAccounts({ accounts: ["Partner"] });
  expect(await listPrivateTexts()).toEqual(["Private refunds"]);
  const { client: guestClient } = await createUserApi(app, "guest");
  expect((await guestClient.lessons.list({ accountLessons: "include" })).items).toEqual([]);
  expect((await guestClient.activity.audit({ topic: "lessons" })).items).toEqual([]);
});
