import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";

const NEXT_EXECUTABLE = createRequire(import.meta.url).resolve("next/dist/bin/next");
const APP_DIRECTORY = join(import.meta.dirname, "empty-next");

/** Builds and starts a Next app whose only route verifies a webhook's signature with `secret`. */
export async function startEmptyNext(secret: string) {
  const env = { PATH: process.env.PATH, NEXT_TELEMETRY_DISABLED: "1", WEBHOOK_SECRET: secret };
  await promisify(execFile)(process.execPath, [NEXT_EXECUTABLE, "build", APP_DIRECTORY], { env });
  const server = spawn(
    process.execPath,
    [NEXT_EXECUTABLE, "start", APP_DIRECTORY, "--hostname", "127.0.0.1", "--port", "0"],
    {
      env,
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const url = await new Promise<string>((resolve, reject) => {
    server.stdout.on("data", (text) => /http:\/\/127\.0\.0\.1:\d+/.exec(text)?.forEach(resolve));
    server.on("exit", (exitCode) => reject(new Error(`The empty Next app exited with code ${exitCode}`)));
  });
  return {
    url,
    async close() {
      server.kill("SIGKILL");
      await once(server, "exit");
    },
  };
}
