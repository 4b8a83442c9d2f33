// Reviews a change through an installed MCP server, for .ci/check-installs: node check-mcp.ts PROGRAM WORK_DIRECTORY
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import manifest from "#/package.json" with { type: "json" };
import { startModel } from "#/test/fakes/model/index.ts";
import { createScriptedPanel } from "#/test/support/scripted-panel.ts";

const REQUEST_OPTIONS = { timeout: 240_000 };

const [program, workDirectory] = process.argv.slice(2);
const repositoryDirectory = join(workDirectory, "repository");
mkdirSync(repositoryDirectory, { recursive: true });
const runGit = (...args) => execFileSync("git", args, { cwd: repositoryDirectory });
runGit("init", "--quiet");
runGit("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Start");
writeFileSync(join(repositoryDirectory, "total.ts"), "export const total = 1 + 2;\n");

const model = await startModel({ script: createScriptedPanel({}).script });
const client = new Client({ name: "check-installs", version: "1" });
try {
  const transport = new StdioClientTransport({
    command: program,
    args: ["mcp"],
    cwd: repositoryDirectory,
    env: {
      XDG_CACHE_HOME: join(workDirectory, "cache"),
      ANTHROPIC_API_KEY: model.apiKey,
      ANTHROPIC_BASE_URL: model.url,
    },
  });
  await client.connect(transport, REQUEST_OPTIONS);
  assert.equal(client.getServerVersion()?.version, manifest.version);
  const toolResult = await client.callTool({ name: "review_changes", arguments: {} }, REQUEST_OPTIONS);
  assert.partialDeepStrictEqual(toolResult, { structuredContent: { verdict: "PASS", reviewed: true } });
  assert.notEqual(model.calls.length, 0);
  assert.deepEqual(model.violations, []);
} finally {
  await client.close();
  await model.close();
}
