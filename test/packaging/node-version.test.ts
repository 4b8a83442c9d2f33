import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

const NODE_24_VERSION_STUB =
  'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "24.1.0" })';

test.for(["dist/tribunal.js", "scripts/ensure.mjs"])(
  "%s rejects an older Node version with a one-line error",
  (script) => {
    const cwd = join(import.meta.dirname, "../..");
    expect(
      spawnSync(process.execPath, ["--import", NODE_24_VERSION_STUB, script], { cwd, encoding: "utf8" }),
    ).toMatchObject({
      status: 2,
      stdout: "",
      stderr: "Tribunal requires Node 26 or later, but the current version is 24.1.0.\n",
    });
  },
);
