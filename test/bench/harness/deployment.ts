import postgres from "postgres";
import {
  SERIAL_REQUESTS_DEFECT,
  SQL_INJECTION_DEFECT,
  UNCHECKED_RESPONSE_DEFECT,
} from "#/test/scenarios/sign-in-change.ts";
import { spawnTribunal, startProduction } from "#/test/support/production.ts";
import {
  COLLABORATOR_ROLES,
  createTestEnvironment,
  type TestEnvironmentOptions,
} from "#/test/support/test-environment.ts";
import { readServerPeakMegabytes } from "./memory.ts";
import { pollUntil } from "./poll-until.ts";

export type BenchmarkDeployment = Awaited<ReturnType<typeof startDeployment>>;

const ACCOUNT_LOGINS = Array.from({ length: 20 }, (_, index) => `team-${index + 1}`);

/**
 * Starts the production build on Postgres, with twenty accounts of one repository each. Webhook delivery starts paused.
 */
async function startDeployment(options: TestEnvironmentOptions = {}) {
  const environment = await createTestEnvironment({
    defects: [SQL_INJECTION_DEFECT, UNCHECKED_RESPONSE_DEFECT, SERIAL_REQUESTS_DEFECT],
    ...options,
    env: {
      ...options.env,
      TRIBUNAL_ALLOWED_ACCOUNTS: ACCOUNT_LOGINS.join(),
      TRIBUNAL_SECRET_KEY: crypto.randomUUID(),
    },
  });
  const { github, model, env } = environment;
  const repos = await Promise.all(
    ACCOUNT_LOGINS.map((accountLogin) =>
      github.createRepository(`${accountLogin}/shop`, {
        files: { "README.md": "# Shop\n" },
        collaborators: COLLABORATOR_ROLES,
      }),
    ),
  );
  const sql = postgres(env.DATABASE_URL as string, { max: 4, onnotice: () => {} });
  const server = await startProduction(env);
  const workers: ReturnType<typeof spawnTribunal>[] = [];
  const webhookUrl = `${server.url}/api/github/webhook`;
  github.webhooks.target = webhookUrl;
  github.webhooks.hold();

  const waitUntil = (predicate: () => unknown) => pollUntil(predicate, 250, server.getOutput);
  const isIdle = async () =>
    (await sql`select from pgboss.job where state = 'active' or start_after <= now()`).length === 0;

  await waitUntil(isIdle);
  return {
    ...environment,
    repos,
    sql,
    server,
    webhookUrl,
    waitUntil,
    isIdle,

    /** Starts a worker with its own mirrors, as on a separate machine. */
    async addWorker() {
      const worker = spawnTribunal(["worker"], { env: { ...env, TRIBUNAL_DATA_DIR: "." } });
      workers.push(worker);
      await worker.waitForOutput(/worker is running/);
    },

    /** Returns the highest peak memory of the server or a separate worker so far. */
    getPeakMegabytes: () => Math.max(...[server, ...workers].map(({ pid }) => readServerPeakMegabytes(pid))),

    async close() {
      await Promise.all([server.kill(), ...workers.map((worker) => worker.sendSignal("SIGKILL")), sql.end()]);
      await environment.close();
      const violations = [...github.violations, ...model.violations];
      if (violations.length > 0) throw new Error(violations.join("\n"));
    },
  };
}

export async function withDeployment<Result>(
  options: TestEnvironmentOptions,
  callback: (deployment: BenchmarkDeployment) => Promise<Result>,
) {
  const deployment = await startDeployment(options);
  return callback(deployment).finally(deployment.close);
}
