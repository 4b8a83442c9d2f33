import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startGitHub } from "#/test/fakes/github/index.ts";
import { startModel } from "#/test/fakes/model/index.ts";
import { loadNpmChange, type NpmChange } from "#/test/support/npm-changes.ts";
import { runTribunal } from "#/test/support/production.ts";
import { createScriptedPanel } from "#/test/support/scripted-panel.ts";
import { COLLABORATOR_ROLES } from "#/test/support/test-environment.ts";
import {
  type BenchmarkRow,
  buildBenchmarkRow,
  measureMedian,
  measureSeconds,
} from "./harness/benchmark-row.ts";
import { connectMcpClient } from "./harness/mcp.ts";
import { loadPlainHunks } from "./harness/plain-diff.ts";
import { GITHUB_LATENCY_MS } from "./harness/pr-agent.ts";
import { FINDING_COUNT, seedDefects } from "./harness/seeded-defects.ts";

const MEASURED_CHANGES = [
  { name: "immer", runCount: 3 },
  { name: "rxjs", runCount: 1 },
] as const;

/** Each function returns one review's duration in seconds, and throws unless there are `FINDING_COUNT` findings. */
const BENCHMARKS_BY_INTERFACE = {
  "tribunal review": measureCliReview,
  "MCP review_changes": measureMcpReview,
  "GitHub Action": measureActionReview,
};

/** Measures a whole review without the server, with a zero-latency model and empty caches. */
export async function measureInterfaces(): Promise<BenchmarkRow[]> {
  const rows: BenchmarkRow[] = [];
  for (const { name, runCount } of MEASURED_CHANGES) {
    const change = await loadNpmChange(name);
    const defects = seedDefects(await loadPlainHunks(change), FINDING_COUNT);
    const model = await startModel({ script: createScriptedPanel({ defects }).script });
    try {
      for (const [label, measureInterface] of Object.entries(BENCHMARKS_BY_INTERFACE)) {
        const medianSeconds = await measureMedian(runCount, () =>
          measureInterface(change, {
            ...model.buildEnv(),
            XDG_CACHE_HOME: mkdtempSync(join(tmpdir(), "cache-")),
          }),
        );
        rows.push(buildBenchmarkRow(`${label}, ${name}`, medianSeconds, "s"));
      }
    } finally {
      await model.close();
    }
  }
  return rows;
}

/** Returns the seconds from process start to exit. */
function measureCliReview({ dir, base, head }: NpmChange, env: Record<string, string>): Promise<number> {
  return measureSeconds(async () => {
    const args = ["review", "-C", dir, "--base", base, "--head", head, "--format", "json"];
    const { stdout } = await runTribunal(args, { env });
    checkFindingCount(JSON.parse(stdout).findings.length);
  });
}

/** Returns the duration in seconds of the first tool call on a new connection. */
async function measureMcpReview({ dir, base }: NpmChange, env: Record<string, string>): Promise<number> {
  await using client = await connectMcpClient(dir, env);
  return await measureSeconds(async () => {
    checkFindingCount((await client.callTool("review_changes", { base })).findings.length);
  });
}

/** Measures the review step, including the clone. It excludes the build step, which depends on the npm registry. */
async function measureActionReview(change: NpmChange, env: Record<string, string>): Promise<number> {
  const { dir, base, head } = change;
  const github = await startGitHub({ hasApp: false, latencyMs: GITHUB_LATENCY_MS });
  try {
    const repo = await github.createRepository(`acme/${change.name}`, {
      fromGit: { dir, ref: base },
      collaborators: COLLABORATOR_ROLES,
    });
    const pull = await repo.openPull({ fromGit: { dir, ref: head } });
    const eventPath = join(env.XDG_CACHE_HOME, "event.json");
    const eventHead = { sha: pull.head, repo: { full_name: repo.fullName } };
    writeFileSync(eventPath, JSON.stringify({ pull_request: { number: pull.number, head: eventHead } }));
    const runnerEnv = {
      GITHUB_EVENT_NAME: "pull_request",
      GITHUB_EVENT_PATH: eventPath,
      GITHUB_REPOSITORY: repo.fullName,
      GITHUB_RUN_ID: "1",
      GITHUB_SERVER_URL: github.url,
      GITHUB_API_URL: `${github.url}/api/v3`,
      GITHUB_TOKEN: github.issueWorkflowToken(repo.fullName, { contents: "read", pull_requests: "write" }),
      INPUT_FAIL_ON: "never",
    };
    return await measureSeconds(async () => {
      const {
        code: exitCode,
        stdout,
        stderr,
      } = await runTribunal(["action"], { env: { ...env, ...runnerEnv } });
      if (exitCode !== 0) throw new Error(`tribunal action exited with ${exitCode}:\n${stdout}${stderr}`);
      checkFindingCount(pull.threads.length);
    });
  } finally {
    await github.close();
  }
}

function checkFindingCount(actualCount: number): void {
  if (actualCount !== FINDING_COUNT)
    throw new Error(`Expected ${FINDING_COUNT} findings, got ${actualCount}`);
}
