// Runs vitest and Playwright concurrently, so that one uses the CPU while the other waits for I/O.
// With path arguments, it runs only the runner for those paths.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { getPriority, setPriority } from "node:os";

const VITEST_SCRIPT = "vitest/vitest.mjs";

const args = process.argv.slice(2);
const isBrowserPath = (arg) => /^(\.\/)?e2e(\/|$)/.test(arg);
const browserPaths = args.filter(isBrowserPath);
const otherArgs = args.filter((arg) => !isBrowserPath(arg));

/** Buffers the output until `previousRun` has ended, if there is one. */
async function runScript(script, scriptArgs, previousRun) {
  const outputMode = previousRun ? "pipe" : "inherit";
  const child = spawn(process.execPath, [`node_modules/${script}`, ...scriptArgs], {
    stdio: ["inherit", outputMode, outputMode],
  });
  // The browser tests run in sequence. At equal priority they finish last, while a core is idle.
  if (script === VITEST_SCRIPT) setPriority(child.pid, Math.min(getPriority() + 4, 19));
  const closeEvent = once(child, "close");
  const chunks = [];
  let writeChunk = (chunk) => chunks.push(chunk);
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => writeChunk(chunk));

  await previousRun;
  writeChunk = (chunk) => process.stdout.write(chunk);
  chunks.forEach(writeChunk);
  const [status] = await closeEvent;
  if (status !== 0) process.exitCode = status ?? 1;
}

const isBrowserOnly = browserPaths.length > 0 && !otherArgs.some((arg) => /^(\.\/)?test(\/|$)/.test(arg));
const vitestRun = isBrowserOnly ? undefined : runScript(VITEST_SCRIPT, ["run", ...otherArgs]);
if (args.length === 0 || browserPaths.length > 0)
  await runScript("@playwright/test/cli.js", ["test", ...(isBrowserOnly ? args : browserPaths)], vitestRun);
await vitestRun;
