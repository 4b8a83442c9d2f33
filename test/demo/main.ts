// The entry point of `npm run demo`, which scripts/demo.mjs bundles.
import { parseArgs } from "node:util";
import isolateTestEnvironment from "#/test/support/isolate.ts";

const INHERITED_VARIABLES = ["PATH", "HOME", "TMPDIR"];

const { values: flagValues } = parseArgs({
  options: { "history-seconds": { type: "string", default: "45" } },
});
const { PORT } = process.env;
for (const name of Object.keys(process.env))
  if (!INHERITED_VARIABLES.includes(name)) delete process.env[name];
// Prevents Next from reading the checkout's .env.
process.env.__NEXT_PROCESSED_ENV = "true";
process.on("exit", isolateTestEnvironment());

// Imported dynamically, because some test support modules read environment variables on load.
const { runDemo } = await import("./demo.ts");
await runDemo({ PORT, historySeconds: Number(flagValues["history-seconds"]) });
