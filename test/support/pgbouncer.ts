import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const EXECUTABLE_PATH = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .map((directory) => join(directory, "pgbouncer"))
  .find((path) => existsSync(path));

export const isPgBouncerInstalled = EXECUTABLE_PATH !== undefined;

/** Starts PgBouncer in transaction mode on loopback, in front of the database at `databaseUrl`. */
export async function startPgBouncer(databaseUrl: string, { port = 0, poolSize = 5 } = {}) {
  if (!EXECUTABLE_PATH)
    throw new Error("pgbouncer is not on PATH or in /usr/sbin. Run scripts/install-pgbouncer.");
  const serverUrl = new URL(databaseUrl);
  const listenPort = port || (await findFreePort());
  const directory = mkdtempSync(join(tmpdir(), "tribunal-pgbouncer-"));
  chmodSync(directory, 0o755);
  const configFile = join(directory, "pgbouncer.ini");
  const passwordParameter = serverUrl.password && `password=${decodeURIComponent(serverUrl.password)}`;
  writeFileSync(
    configFile,
    `[databases]
* = host=${serverUrl.hostname} port=${serverUrl.port || 5432} user=${serverUrl.username} ${passwordParameter}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${listenPort}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = ${poolSize}
server_login_retry = 1
log_connections = 0
log_disconnections = 0
; Consecutive transactions get different sessions, which exposes any reliance on session state.
server_round_robin = 1
`,
  );

  async function spawnPgBouncer() {
    // PgBouncer refuses to run as root.
    const userArgs = process.getuid() === 0 ? ["--user", "nobody"] : [];
    const childProcess = spawn(EXECUTABLE_PATH, [...userArgs, configFile], {
      stdio: ["ignore", "ignore", "pipe"],
    });
    const exitPromise = once(childProcess, "close");
    let stderrText = "";
    await new Promise<void>((resolve, reject) => {
      childProcess.stderr.on("data", (chunk) => {
        stderrText += chunk;
        if (stderrText.includes("process up")) resolve();
      });
      exitPromise.then(() => reject(new Error(`pgbouncer exited:\n${stderrText}`)), reject);
    });
    return async () => {
      childProcess.kill("SIGKILL");
      await exitPromise;
    };
  }

  let killProcess = await spawnPgBouncer();
  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${listenPort}` }).href,
    kill: () => killProcess(),
    async restart() {
      killProcess = await spawnPgBouncer();
    },
    async close() {
      await killProcess();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}

async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
