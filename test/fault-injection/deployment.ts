import { once } from "node:events";
import { cpSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ScriptControls, ScriptedReply } from "#/test/fakes/model/index.ts";
import type { ParsedModelRequest } from "#/test/support/parse-model-request.ts";
import { startPgBouncer } from "#/test/support/pgbouncer.ts";
import { COLLABORATOR_ROLES, createTestEnvironment } from "#/test/support/test-environment.ts";
import { createDisk } from "./disk.ts";
import type { LedgerEntry } from "./invariants.ts";
import { startPostgres } from "./postgres.ts";
import { REVIEWER_NAMES, SEEDED_DEFECT } from "./scenario.ts";
import { startSupervisor } from "./supervisor.ts";

/** `pgbouncer` is Postgres behind PgBouncer in transaction mode. */
export type DatabaseKind = "embedded" | "postgres" | "pgbouncer";
export const DATABASE_KINDS: DatabaseKind[] = ["embedded", "postgres", "pgbouncer"];
export type TestDeployment = Awaited<ReturnType<typeof startTestDeployment>>;
export type ModelHook = (
  request: ParsedModelRequest,
  controls: ScriptControls,
) => Promise<ScriptedReply | undefined>;

const MODEL_LATENCY_MS = 150;
const READ_FILE_REPLY = { toolCalls: [{ name: "read_file", input: { path: "README.md" } }], unchecked: true };

/**
 * Starts real Tribunal processes with default timings, a dedicated disk, a database of type `kind`, the fake GitHub and
 * the fake model. Creates one repository for each of `accounts`.
 */
export async function startTestDeployment(
  kind: DatabaseKind,
  accounts: string[],
  onClose: (cleanup: () => unknown) => void,
) {
  const modelHooks = new Set<ModelHook>();
  const environment = await createTestEnvironment({
    policy: {
      respond: true,
      merge: true,
      ci_wait_seconds: 0,
      skip_reviewers: (["performance", "contracts", "spec", "standards"] as const).filter(
        (reviewer) => !REVIEWER_NAMES.includes(reviewer),
      ),
    },
    github: { limits: { creationsPerMinute: 1e6, creationsPerHour: 1e6 } },
    defects: [SEEDED_DEFECT],
    async interceptRequest(request, controls) {
      for (const hook of [...modelHooks]) {
        const reply = await hook(request, controls);
        if (reply) return reply;
      }
      await controls.beginResponse();
      await sleep(MODEL_LATENCY_MS);
      return request.fields.includes("robustness") && request.turn === 1 ? READ_FILE_REPLY : undefined;
    },
  });
  onClose(environment.close);
  const repositories = await Promise.all(
    accounts.map((account) =>
      environment.github.createRepository(`${account}/shop`, {
        files: { "README.md": "# Shop\n" },
        collaborators: COLLABORATOR_ROLES,
      }),
    ),
  );

  const disk = createDisk();
  onClose(disk.remove);
  const dataDir = join(disk.directory, "tribunal");
  const postgres =
    kind !== "embedded" ? await startPostgres(join(disk.directory, "postgres"), await findFreePort()) : null;
  if (postgres) onClose(postgres.crash);
  else cpSync(environment.env.TRIBUNAL_DATA_DIR, dataDir, { recursive: true });
  const pooler =
    kind === "pgbouncer" ? await startPgBouncer(postgres.url, { port: await findFreePort() }) : null;
  if (pooler) onClose(pooler.close);

  const env = {
    ...environment.env,
    PORT: String(await findFreePort()),
    TRIBUNAL_DATA_DIR: dataDir,
    DATABASE_URL: (pooler ?? postgres)?.url,
    TRIBUNAL_ALLOWED_ACCOUNTS: accounts.join(),
    TRIBUNAL_SWEEP_SECONDS: undefined,
    TRIBUNAL_DRAIN_SECONDS: undefined,
    LOG_LEVEL: "info",
  };
  const workingDirectory = environment.env.TRIBUNAL_DATA_DIR;
  const serveSupervisor = startSupervisor("serve", env, workingDirectory);
  const worker = postgres && startSupervisor("worker", env, workingDirectory);
  const processes = worker ? [serveSupervisor, worker] : [serveSupervisor];
  onClose(() => Promise.all(processes.map((supervisor) => supervisor.stop("SIGKILL"))));
  const waitUntilReady = () => Promise.all(processes.map((supervisor) => supervisor.waitUntilReady()));
  await waitUntilReady();
  environment.github.webhooks.target = `http://127.0.0.1:${env.PORT}/api/github/webhook`;

  return {
    ...environment,
    env,
    repositories,
    modelHooks,
    disk,
    dataDir,
    workingDirectory,
    postgres,
    pooler,
    worker,
    processes,
    waitUntilReady,
    /** The contents of each database at the time a restore replaced it. */
    discardedRecords: [] as { deliveries: string[]; ledger: LedgerEntry[] }[],
    violations: [] as string[],
  };
}

/** Ports start below the ephemeral range, so that a client cannot bind one while its server is down. */
let nextPort = 10_000 + (process.pid % 1000) * 20;

async function findFreePort(): Promise<number> {
  const server = createServer().listen(nextPort++, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch {
    return findFreePort();
  }
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
