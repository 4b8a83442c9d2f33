// Preloaded into each Tribunal process. Simulates an OOM kill of the process that sends CRASH_TRIGGER.
import { writeSync } from "node:fs";

const { CRASH_TRIGGER } = process.env;
const originalFetch = globalThis.fetch;

globalThis.fetch = (input, init) => {
  if (typeof init?.body === "string" && init.body.includes(CRASH_TRIGGER)) {
    writeSync(2, `${CRASH_TRIGGER}\n`);
    process.kill(process.pid, "SIGKILL");
  }
  return originalFetch(input, init);
};
