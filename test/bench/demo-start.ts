import { rmSync } from "node:fs";
import { spawnDemo } from "#/test/demo/spawn-demo.ts";
import { EMBEDDED_TEMPLATE_DIRECTORY } from "#/test/support/database.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";

const TARGET_SECONDS = 20;

/** Measures the time until the demo prints its address. Its first start also creates an empty database to copy. */
export async function measureDemoStart(): Promise<BenchmarkRow[]> {
  rmSync(EMBEDDED_TEMPLATE_DIRECTORY, { recursive: true, force: true });
  const rows: BenchmarkRow[] = [];
  for (const name of ["demo ready, first start", "demo ready, second start"]) {
    const startedAt = performance.now();
    const demo = spawnDemo(["--history-seconds=600"]);
    await demo.urlPromise;
    rows.push(
      buildBenchmarkRow(name, (performance.now() - startedAt) / 1000, "s", { atMost: TARGET_SECONDS }),
    );
    demo.sendInterrupt();
    await demo.exitCodePromise;
  }
  return rows;
}
