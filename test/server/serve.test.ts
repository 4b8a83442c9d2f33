import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listChildPids } from "#/test/support/child-pids.ts";
import { createTestDatabaseEnv, isPostgres, removeTestDatabase } from "#/test/support/database.ts";
import { runTribunal, spawnTribunal, startProduction } from "#/test/support/production.ts";
import { createTestEnvironment } from "#/test/support/test-environment.ts";

const createTemporaryDirectory = () => mkdtempSync(join(tmpdir(), "serve-"));
const fetchText = async (url: string) => (await fetch(url)).text();
const extractSetupLink = (output: string) => /\S+\/setup\/open\S+/.exec(output)?.[0] ?? "";

/** Follows the redirect of `link` with its cookie, and returns the page's HTML. */
async function fetchSetupPage(link: string) {
  const { headers } = await fetch(link, { redirect: "manual" });
  const cookie = headers.get("set-cookie")?.split(";")[0] ?? "";
  return (await fetch(new URL(headers.get("location"), link), { headers: { cookie } })).text();
}

/** Occupies a loopback port, and closes every incoming connection. */
async function reservePort() {
  const server = createServer((socket) => socket.resetAndDestroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return String((server.address() as AddressInfo).port);
}

test("with no configuration, the server starts, prints the setup link, and stops cleanly", async () => {
  const cwd = createTemporaryDirectory();
  const server = await startProduction({}, { cwd });
  onTestFinished(server.kill);
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await (await fetch(`${server.url}/api/health`)).json()).toEqual({ status: "ok" });
  const link = extractSetupLink(server.getOutput());
  const pageHtml = await fetchText(server.url);
  expect(pageHtml).toContain("Open the setup link");
  expect(pageHtml).not.toContain(new URL(link).searchParams.get("key"));
  expect(await fetchSetupPage(link)).toContain("Create on GitHub");
  expect(await fetchSetupPage(`${link}0`)).toContain("That link does not work");
  expect(statSync(join(cwd, ".tribunal")).mode & 0o777).toBe(0o700);
  expect(readFileSync(join(cwd, ".tribunal/.gitignore"), "utf8")).toBe("*\n");

  const secondServerResult = await runTribunal(["serve"], { cwd, env: { PORT: "0" } });
  expect(secondServerResult).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^tribunal: Another process .*\n$/),
  });

  expect(await server.stop()).toBe(0);
  expect(existsSync(join(cwd, ".tribunal/database.lock"))).toBe(false);

  const setupLinkResult = await runTribunal(["setup-link"], { cwd, env: { PORT: new URL(server.url).port } });
  const restartedServer = await startProduction({}, { cwd });
  onTestFinished(restartedServer.kill);
  for (const setupLink of [link, extractSetupLink(setupLinkResult.stdout)]) {
    expect(new URL(setupLink).origin).toBe(server.url);
    expect(await fetchSetupPage(setupLink.replace(server.url, restartedServer.url))).toContain(
      "Create on GitHub",
    );
  }
  expect(await runTribunal(["setup-link"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no instance"),
  });
});

test("credentials are read from .env, environment variables take precedence, and the page shows none of them", async () => {
  const cwd = createTemporaryDirectory();
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  const unreachableUrl = `http://127.0.0.1:${await reservePort()}`;
  const envFileContent = `PORT=invalid\nGITHUB_APP_ID=90817263\nGITHUB_PRIVATE_KEY="${pem}"\nANTHROPIC_API_KEY=the-model-secret`;
  writeFileSync(join(cwd, ".env"), envFileContent);
  const env = {
    ...(await createTestDatabaseEnv()),
    GITHUB_URL: unreachableUrl,
    ANTHROPIC_BASE_URL: unreachableUrl,
  };
  const server = await startProduction(env, { cwd });
  onTestFinished(server.kill);

  const pageHtml = await fetchSetupPage(extractSetupLink(server.getOutput()));
  expect(pageHtml).toContain("From the environment");
  expect(server.getOutput()).toContain("is configured, but has no owner");
  expect(server.getOutput()).toContain("polls GitHub");
  for (const secret of ["the-model-secret", pem.split("\n")[3]]) expect(pageHtml).not.toContain(secret);
});

test("a port in use causes a one-line error, and nothing is created", async () => {
  const [cwd, PORT] = [createTemporaryDirectory(), await reservePort()];
  expect(await runTribunal(["serve"], { cwd, env: { PORT } })).toEqual({
    code: 2,
    stdout: "",
    stderr: `tribunal: Port ${PORT} is already in use. Stop the process that is using it, or change PORT.\n`,
  });
  expect(existsSync(join(cwd, ".tribunal"))).toBe(false);
});

test("an unreachable database causes a one-line error without its password", async () => {
  const DATABASE_URL = `postgres://app:hunter2@127.0.0.1:${await reservePort()}/app`;
  const { code, stderr } = await runTribunal(["serve"], { env: { PORT: "0", DATABASE_URL } });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^tribunal: Cannot open the database at DATABASE_URL: .+\n$/);
  expect(stderr).not.toContain("hunter2");
});

test("a separate worker rejects the embedded database", async () => {
  expect(await runTribunal(["worker"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("DATABASE_URL"),
  });
});

test.runIf(isPostgres)("workers start concurrently on an empty database, and stop on SIGINT", async () => {
  const env = await createTestDatabaseEnv({ isBlank: true });
  const workers = [1, 2, 3].map(() => spawnTribunal(["worker"], { env }));
  onTestFinished(() => workers.forEach((worker) => void worker.sendSignal("SIGKILL")));
  await Promise.all(workers.map((worker) => worker.waitForOutput(/worker is running/)));
  for (const worker of workers) {
    // If the migrations are slow, the workers that wait for their lock report it.
    expect(await worker.sendSignal("SIGINT")).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^(tribunal: Waiting for a database lock .*\n)*$/),
    });
  }
});

test.runIf(isPostgres && process.platform === "linux").each([
  ["server", { code: null, stderr: "" }],
  ["worker", { code: 1, stderr: "tribunal: The worker process exited with SIGKILL.\n" }],
])("if the %s process is killed, the other process exits", async (processName, expected) => {
  const server = spawnTribunal(["serve"], { env: { ...(await createTestDatabaseEnv()), PORT: "0" } });
  onTestFinished(() => void server.sendSignal("SIGKILL"));
  await server.waitForOutput(/listening on/);
  const [workerPid] = listChildPids(server.pid);

  process.kill(processName === "server" ? server.pid : workerPid, "SIGKILL");

  // `exitResult` waits for stderr to close, which both processes hold open.
  expect(await server.exitResult).toMatchObject(expected);
});

test.runIf(isPostgres && process.platform === "linux")(
  "a stalled worker fails the health check, and metrics are still served",
  async () => {
    const server = await startProduction({
      ...(await createTestDatabaseEnv()),
      TRIBUNAL_METRICS_PORT: "0",
      LOG_LEVEL: "info",
    });
    const [workerPid] = listChildPids(server.pid);
    onTestFinished(() => {
      process.kill(workerPid, "SIGKILL");
      return server.kill();
    });
    const [metricsUrl] = /http:[^"]+\/metrics/.exec(server.getOutput());

    process.kill(workerPid, "SIGSTOP");
    const [healthResponse, metricsText] = await Promise.all([
      fetch(new URL("/health", metricsUrl)),
      fetchText(metricsUrl),
    ]);

    expect(healthResponse.status).toBe(503);
    expect(metricsText).toContain("tribunal_database_up 1");
  },
);

test.runIf(isPostgres)("the health check fails when the database is unavailable", async () => {
  const env = await createTestDatabaseEnv();
  const server = await startProduction(env);
  onTestFinished(server.kill);
  await removeTestDatabase(env);
  expect((await fetch(`${server.url}/api/health`)).status).toBe(503);
  expect(await server.stop()).toBe(0);
});

test("an App ID that does not match the key is reported in the terminal and on the page", async () => {
  const environment = await createTestEnvironment({ env: { GITHUB_APP_ID: "999" } });
  const server = await startProduction(environment.env);
  onTestFinished(() => server.kill().then(environment.close));

  expect(await fetchSetupPage(extractSetupLink(server.getOutput()))).toContain(
    "GitHub does not accept GITHUB_APP_ID",
  );
  await expect.poll(server.getOutput).toContain("GitHub does not accept GITHUB_APP_ID");
});
