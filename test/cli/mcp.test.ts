import { once } from "node:events";
import { createServer } from "node:http";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { startPanelModel } from "#/test/engine/panel/harness.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  ROUNDING_DEFECT,
  startCartFixture,
} from "#/test/scenarios/iterations/cart-fixture.ts";
import { createUserApi } from "#/test/support/api.ts";
import { createRepository, createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { getInheritedTuningEnv } from "#/test/support/process-tuning.ts";
import { BUNDLE_PATH, runTribunal } from "#/test/support/production.ts";
import { runInProcess } from "./run-in-process.ts";

async function connectClient(cwd, env) {
  const client = new Client({ name: "test", version: "1" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BUNDLE_PATH, "mcp"],
    cwd,
    env: { XDG_CACHE_HOME: createTemporaryDirectory(), ...getInheritedTuningEnv(), ...env },
  });
  await client.connect(transport, { timeout: 240_000 });
  onTestFinished(() => client.close());
  return async (name, input = {}, options = {}) => {
    const toolResult = await client.callTool({ name, arguments: input }, { timeout: 240_000, ...options });
    return toolResult.isError ? { error: toolResult.content[0].text } : toolResult.structuredContent;
  };
}

/** Serves the API of an in-process instance over HTTP. */
async function serveApi({ runtime }) {
  const server = createServer(async ({ url, headers }, response) => {
    const apiResponse = await runtime.api.handleRequest(
      new Request(`http://tribunal.test${url}`, { headers }),
    );
    response.writeHead(apiResponse.status).end(await apiResponse.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server[Symbol.asyncDispose]());
  return `http://127.0.0.1:${server.address().port}`;
}

test("an agent reviews local changes, fixes them and reviews again", async () => {
  const { dir, writeFiles } = createRepository({ "README.md": "A shop.\n" });
  const model = await startPanelModel({ defects: [ROUNDING_DEFECT] });
  const callTool = await connectClient(dir, {
    ANTHROPIC_API_KEY: model.apiKey,
    ANTHROPIC_BASE_URL: model.url,
  });
  expect((await callTool("review_changes")).error).toContain("Nothing to review");
  expect((await callTool("list_findings", { pull: "acme/shop#1" })).error).toContain("Set TRIBUNAL_URL");

  writeFiles(buildCartFiles({ 20: BUGGY_LINES.price }));
  const progressMessages = [];
  expect(
    await callTool("review_changes", {}, { onprogress: ({ message }) => progressMessages.push(message) }),
  ).toMatchObject({
    verdict: "NEEDS_CHANGES",
    findings: [{ title: ROUNDING_DEFECT.title, line: 20 }],
  });
  expect(progressMessages).toContain("critic: running");

  writeFiles(buildCartFiles({ 20: FIXED_LINES.price }));
  expect(await callTool("review_changes")).toMatchObject({ verdict: "PASS", reviewed: true, findings: [] });
});

test("an agent pushes, waits for the review, reads its findings and pushes a fix", async () => {
  const app = await startCartFixture();
  const { token } = await (await createUserApi(app, "author")).client.tokens.create({
    name: "agent",
    ceiling: "read",
  });
  const env = { TRIBUNAL_URL: await serveApi(app), TRIBUNAL_TOKEN: token };
  const { dir, runGit } = createRepository({ "README.md": "A shop.\n" });
  runGit("remote", "add", "origin", `${app.github.url}/acme/shop.git`);
  runGit("switch", "--quiet", "--create", "fix/cart");
  const callTool = await connectClient(dir, env);
  const waitForReview = (commit) => callTool("wait_for_review", { commit, timeout_seconds: 200 });

  const pull = await app.repo.openPull({
    author: "author",
    branch: "fix/cart",
    files: buildCartFiles({ 20: BUGGY_LINES.price }),
  });
  expect(await waitForReview(pull.head)).toMatchObject({
    timed_out: false,
    verdict: "NEEDS_CHANGES",
    findings: [{ id: "F-1", title: ROUNDING_DEFECT.title, url: expect.stringContaining("/pull/1#") }],
  });
  // The local HEAD was not pushed, and pull request 2 does not exist.
  for (const selector of [{}, { pull: 1 }, { pull: 2 }]) {
    const toolResult = await callTool("wait_for_review", { ...selector, timeout_seconds: 0 });
    expect([toolResult.timed_out, toolResult.verdict]).toEqual([true, undefined]);
  }

  const initialCallCount = app.model.calls.length;
  const [promptResult, invalidTokenResult] = await Promise.all([
    runTribunal(["findings", "--format", "prompt"], { cwd: dir, env }),
    runInProcess(["findings", pull.url], { env: { ...env, TRIBUNAL_TOKEN: `${token}x` } }),
  ]);
  expect(promptResult).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/data to verify.*F-1 \(P1\)/s),
  });
  expect(invalidTokenResult).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("did not accept TRIBUNAL_TOKEN"),
  });
  expect(app.model.calls).toHaveLength(initialCallCount);

  await pull.push(buildCartFiles({ 20: FIXED_LINES.price }));
  expect(await waitForReview(pull.head)).toMatchObject({ verdict: "PASS", findings: [] });
  expect(await callTool("get_finding", { pull: 1, id: "F-1" })).toMatchObject({
    finding: { status: "fixed" },
  });
});
