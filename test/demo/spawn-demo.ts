import { spawn } from "node:child_process";
import { once } from "node:events";

/** Starts the demo with `args` and `env` in a child process on a free port, as `npm run demo` does. */
export function spawnDemo(args: string[] = [], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, ["scripts/demo.mjs", ...args], {
    env: { ...process.env, PORT: "0", ...env },
  });
  let output = "";
  const exitCodePromise = once(child, "close").then(([exitCode]) => exitCode);
  const urlPromise = new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk) => {
        output += chunk;
        const [, printedUrl] = /The demo is at (\S+)\n/.exec(output) ?? [];
        if (printedUrl) resolve(printedUrl);
      });
    void exitCodePromise.then((exitCode) =>
      reject(new Error(`The demo exited with code ${exitCode}:\n${output}`)),
    );
  });
  return {
    /** Resolves to the demo's URL when the demo is ready. */
    urlPromise,
    exitCodePromise,
    sendInterrupt: () => child.kill("SIGINT"),
  };
}
