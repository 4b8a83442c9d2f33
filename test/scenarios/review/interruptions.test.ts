import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { modelCall } from "#/db/schema/index.ts";
import { runIterationJob } from "#/lib/workflows/iteration/run-iteration.ts";
import { hangRoleCall } from "#/test/scenarios/iterations/cart-fixture.ts";
import { getBotOutput } from "#/test/scenarios/test-app.ts";
import { openDatabaseFromEnv } from "#/test/support/database.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { startProduction } from "#/test/support/production.ts";
import { COLLABORATOR_ROLES, createTestEnvironment } from "#/test/support/test-environment.ts";
import { CLEAN_FILES, listReviewAndCheckStates, UNCHECKED_INPUT_DEFECT, UNSAFE_FILES } from "./changes.ts";
import { startSmallPanelApp } from "./small-panel.ts";

test("a worker that resumes after losing its lease stores nothing and makes no model call", async () => {
  const app = await startSmallPanelApp();
  const workerEventEmitter = new EventEmitter();
  const callStartPromise = once(workerEventEmitter, "stalled");
  app.panel.interceptRequest = async ({ role }) => {
    if (role !== "critic") return;
    // The second worker's critic resumes the first worker, and responds once the first has released its job.
    app.panel.interceptRequest = async () => {
      app.panel.interceptRequest = () => undefined;
      workerEventEmitter.emit("resumed");
      await app.waitUntilIdle();
    };
    workerEventEmitter.emit("stalled");
    await once(workerEventEmitter, "resumed");
  };
  const pull = await app.repo.openPull({ files: UNSAFE_FILES });
  await callStartPromise;

  await app.runAndWaitUntilIdle(
    runIterationJob(app.services, (await app.getPullRow(pull)).id, new AbortController().signal),
  );

  const { calls, stages } = await app.loadStagesAndCalls(pull);
  expect(calls.slice(1).map(({ role, answer }) => [role, answer !== null])).toEqual([
    ["critic", false],
    ["critic", true],
    ["judge", true],
  ]);
  expect(new Set(stages.map(({ status }) => status))).toEqual(new Set(["done"]));
  expect(getBotOutput(pull).states).toEqual(["CHANGES_REQUESTED"]);
});

test("an object missing from the mirror is fetched again before any reviewer continues", async () => {
  const notesContent = "# What the reviewer looks up\n";
  const app = await startSmallPanelApp({
    files: { "notes.txt": notesContent },
    env: { LOG_LEVEL: "silent" },
  });
  const blobId = createHash("sha1").update(`blob ${notesContent.length}\0${notesContent}`).digest("hex");
  const blobPath = join(
    app.services.mirrorsDirectory,
    `${app.repo.id}.git/objects`,
    blobId.slice(0, 2),
    blobId.slice(2),
  );
  app.panel.interceptRequest = ({ role, turn }) => {
    if (role !== "robustness" || turn > 1) return;
    chmodSync(blobPath, 0o644);
    writeFileSync(blobPath, "not what git wrote", { flag: "r+" });
    return { toolCalls: [{ name: "read_file", input: { path: "notes.txt" } }] };
  };

  const pull = await app.openPull(CLEAN_FILES);
  await app.advanceClock("1 minute");

  const toolResults = app.model.calls.flatMap(({ request }) => request.messages.slice(2));
  expect(toolResults).toMatchObject([{ content: [{ content: expect.stringContaining(notesContent) }] }]);
  expect(listReviewAndCheckStates(pull)).toEqual(["APPROVED", "success"]);
});

test("a server that is killed during a review resumes it, repeats no stored model call, and posts once", async () => {
  const { github, model, panel, env, close } = await createTestEnvironment({
    defects: [UNCHECKED_INPUT_DEFECT],
  });
  onTestFinished(close);
  const repo = await github.createRepository("acme/shop", {
    files: CLEAN_FILES,
    collaborators: COLLABORATOR_ROLES,
  });
  const startServer = async () => {
    const server = await startProduction(env);
    onTestFinished(server.kill);
    github.webhooks.target = `${server.url}/api/github/webhook`;
    return server;
  };
  const killedServer = await startServer();
  const callStartPromise = hangRoleCall({ panel }, "judge");
  const pull = await repo.openPull({ files: UNSAFE_FILES });
  await callStartPromise;

  await killedServer.kill();
  const callCount = model.calls.length;
  const server = await startServer();
  await expect.poll(() => listReviewAndCheckStates(pull)).toEqual(["CHANGES_REQUESTED", "failure"]);
  await server.stop();

  expect(model.calls.slice(callCount).map(({ request }) => parseModelRequest(request).role)).toEqual([
    "judge",
  ]);
  expect([pull.reviews, pull.threads, pull.comments, pull.checkRuns].map(({ length }) => length)).toEqual([
    1, 1, 1, 1,
  ]);
  expect([...github.violations, ...model.violations]).toEqual([]);
  const database = await openDatabaseFromEnv(env);
  const calls = await database.db.select().from(modelCall);
  await database.close();
  expect(calls).toHaveLength(model.calls.length);
  expect(calls.filter(({ answer }) => !answer)).toMatchObject([
    { role: "judge", error: expect.stringContaining("worker exited") },
  ]);
});
