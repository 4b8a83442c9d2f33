import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

const POSTGRES_SCRIPT_PATH = join(import.meta.dirname, "../../scripts/postgres");
const WAL_SIZE_OPTIONS = "-c max_wal_size=48MB -c min_wal_size=32MB";
const execFileAsync = promisify(execFile);

/** Starts a Postgres server in `dataDirectory` on `port`. Returns its URL and functions that crash and restart it. */
export async function startPostgres(dataDirectory: string, port: number) {
  const ensureRunning = () =>
    execFileAsync(POSTGRES_SCRIPT_PATH, ["start", dataDirectory, String(port), WAL_SIZE_OPTIONS]);
  await ensureRunning();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    ensureRunning,
    crash: () => execFileAsync(POSTGRES_SCRIPT_PATH, ["crash", dataDirectory]),
  };
}
