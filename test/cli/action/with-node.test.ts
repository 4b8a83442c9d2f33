import { execFileSync, spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { ACTION_PATH } from "./runner.ts";

test.each([
  { isChecksumValid: true, status: 0, stdout: "downloaded main.js\n" },
  { isChecksumValid: false, status: 2, stdout: expect.stringMatching(/^::error::The checksum/) },
])(
  "with an outdated Node.js, with-node runs the downloaded release only if its checksum is valid: $isChecksumValid",
  ({ isChecksumValid, ...expected }) => {
    const directory = createTemporaryDirectory();
    for (const path of ["old", "release/bin", "latest-v26.x"])
      mkdirSync(join(directory, path), { recursive: true });
    writeFileSync(join(directory, "old/node"), "#!/bin/sh\nexit 2\n", { mode: 0o755 });
    writeFileSync(join(directory, "release/bin/node"), '#!/bin/sh\necho downloaded "$@"\n', { mode: 0o755 });
    const archiveName = "node-v26.1.0-linux-x64.tar.gz";
    const archivePath = join(directory, "latest-v26.x", archiveName);
    execFileSync("tar", ["-czf", archivePath, "release"], { cwd: directory });
    const checksum = hash("sha256", isChecksumValid ? readFileSync(archivePath) : "");
    writeFileSync(
      join(directory, "latest-v26.x/SHASUMS256.txt"),
      `0  node-v26.1.0-linux-arm64.tar.gz\n${checksum}  ${archiveName}\n0  node-v26.1.0-linux-x64.tar.xz\n`,
    );

    const processResult = spawnSync("bash", ["scripts/action/with-node", "main.js"], {
      cwd: ACTION_PATH,
      encoding: "utf8",
      env: {
        PATH: `${directory}/old:${process.env.PATH}`,
        RUNNER_TEMP: directory,
        RUNNER_OS: "Linux",
        RUNNER_ARCH: "X64",
        NODEJS_ORG_MIRROR: `file://${directory}`,
      },
    });

    expect(processResult).toMatchObject(expected);
  },
);
