import { tmpdir } from "node:os";
import { SIGN_IN_DEFECTS as defects } from "#/test/scenarios/sign-in-change.ts";
import { runTribunal } from "#/test/support/production.ts";
import {
  type BenchmarkRow,
  buildBenchmarkRow,
  measureMedian,
  measureSeconds,
} from "./harness/benchmark-row.ts";
import { API_PATHS, PAGE_PATHS, RESTRICTED_PAGE_PATHS } from "./harness/dashboard-paths.ts";
import { type BenchmarkDeployment, withDeployment } from "./harness/deployment.ts";
import { seedHistory } from "./harness/history.ts";
import { connectMcpClient } from "./harness/mcp.ts";
import { computePercentile } from "./harness/percentile.ts";
import { createRequestTimer, createSessionHeaders } from "./harness/request-timer.ts";

const WARM_UP_COUNT = 5;
/** The number of samples per path, by whether the path is reported individually or in a group. */
const SAMPLE_COUNTS = { single: 100, grouped: 20 };
const LATENCY_TARGET_MS = { atMost: 150 };

/** Measures pages, the API and its clients with 100,000 pull requests and a million findings. */
export function measureLargeHistory(): Promise<BenchmarkRow[]> {
  return withDeployment({ defects }, async (deployment) => {
    await seedHistory(deployment, 100_001);
    for (const repo of deployment.repos.slice(-2)) repo.setRole("contractor", "read");
    return [
      ...(await measurePaths(deployment, "maintainer", PAGE_PATHS)),
      ...(await measurePaths(deployment, "contractor", RESTRICTED_PAGE_PATHS)),
      ...summarizeRows(
        "API path",
        await measurePaths(deployment, "maintainer", API_PATHS, SAMPLE_COUNTS.grouped),
      ),
      ...(await measureClients(deployment)),
    ];
  });
}

/** Measures `PAGE_PATHS` and `API_PATHS` with 1,000 pull requests. */
export function measureSmallHistory(): Promise<BenchmarkRow[]> {
  return withDeployment({ defects }, async (deployment) => {
    await seedHistory(deployment, 1000);
    const measureAsMaintainer = (paths: string[]) =>
      measurePaths(deployment, "maintainer", paths, SAMPLE_COUNTS.grouped);
    return [
      ...summarizeRows("page of a small history", await measureAsMaintainer(PAGE_PATHS)),
      ...summarizeRows("API path of a small history", await measureAsMaintainer(API_PATHS)),
    ];
  });
}

async function measurePaths(
  deployment: BenchmarkDeployment,
  login: string,
  paths: string[],
  sampleCount = SAMPLE_COUNTS.single,
): Promise<BenchmarkRow[]> {
  const measureRequest = await createRequestTimer(deployment, login);
  const rows: BenchmarkRow[] = [];
  for (const path of paths) {
    const durationsMs: number[] = [];
    while (durationsMs.length < WARM_UP_COUNT + sampleCount) durationsMs.push(await measureRequest(path));
    const p95Ms = computePercentile(durationsMs.slice(WARM_UP_COUNT), 0.95);
    rows.push(buildBenchmarkRow(`p95 as ${login}: ${path}`, p95Ms, "ms", LATENCY_TARGET_MS));
  }
  return rows;
}

function summarizeRows(label: string, rows: BenchmarkRow[]): BenchmarkRow[] {
  const sortedRows = rows.toSorted((a, b) => b.value - a.value);
  return [
    { ...sortedRows[Math.floor(rows.length / 2)], name: `median ${label}, p95` },
    { ...sortedRows[0], name: `slowest ${label}, ${sortedRows[0].name}` },
  ];
}

/** Lists the findings of the one real review, through the CLI and through MCP. */
async function measureClients(deployment: BenchmarkDeployment): Promise<BenchmarkRow[]> {
  const { server, repos } = deployment;
  const response = await fetch(`${server.url}/api/v1/tokens`, {
    method: "POST",
    headers: {
      ...(await createSessionHeaders(deployment, "maintainer")),
      "content-type": "application/json",
    },
    body: JSON.stringify({ name: "benchmark" }),
  });
  if (!response.ok) throw new Error(`POST /tokens returned ${response.status}: ${await response.text()}`);
  const env = { TRIBUNAL_URL: server.url, TRIBUNAL_TOKEN: (await response.json()).token };
  const pullReference = `${repos[0]?.fullName}#1`;

  async function runFindingsCommand(): Promise<void> {
    const { stdout, stderr } = await runTribunal(["findings", pullReference], { env });
    if (!stdout.includes("F-1")) throw new Error(`tribunal findings listed no finding:\n${stderr}`);
  }
  const cliSeconds = await measureMedian(5, () => measureSeconds(runFindingsCommand));
  await using client = await connectMcpClient(tmpdir(), env);
  const mcpSeconds = await measureMedian(5, () =>
    measureSeconds(() => client.callTool("list_findings", { pull: pullReference })),
  );
  return [
    buildBenchmarkRow("tribunal findings", cliSeconds, "s"),
    buildBenchmarkRow("MCP list_findings", mcpSeconds, "s"),
  ];
}
