import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { openDatabaseFromEnv } from "#/test/support/database.ts";
import { runTribunal } from "#/test/support/production.ts";
import type { TestDeployment } from "./deployment.ts";
import type { Fault } from "./faults.ts";
import { registerRequestHook, WRITE_PATTERNS } from "./injection-points.ts";
import { listStoredDeliveries, loadCallLedger } from "./observations.ts";
import type { ScenarioStep } from "./scenario.ts";

/**
 * Returns one fault for each of `step.writes`. Each takes a backup before `step`, and restores it while the write
 * reaches GitHub.
 */
export function listRestoreFaults(deployment: TestDeployment, step: ScenarioStep): Fault[] {
  // GitHub keeps no record of a click on "Re-run", so a restore loses it.
  if (step.name === "re-run click") return [];
  return step.writes.map((injectionPoint) => {
    const backupFile = join(deployment.workingDirectory, `${randomUUID()}.backup.gz`);
    return {
      kind: "restore of an older backup",
      injectionPoint,
      prepare: () => runCommand(deployment, ["backup", backupFile]),
      schedule: (injectFault) =>
        registerRequestHook(deployment, WRITE_PATTERNS[injectionPoint], async () => {
          const restoreEnd = Promise.withResolvers<void>();
          const processExit = Promise.all(
            deployment.processes.map((supervisor) =>
              supervisor.terminateProcess("SIGKILL", restoreEnd.promise),
            ),
          );
          injectFault(
            processExit
              .then(() => restoreBackup(deployment, backupFile))
              .finally(restoreEnd.resolve)
              .then(deployment.waitUntilReady),
          );
          await processExit;
        }),
    };
  });
}

async function restoreBackup(deployment: TestDeployment, backupFile: string) {
  const { db, executeSql, close } = await openDatabaseFromEnv(deployment.env);
  try {
    deployment.discardedRecords.push({
      deliveries: await listStoredDeliveries(db),
      ledger: await loadCallLedger(db),
    });
    if (deployment.postgres)
      await executeSql("drop schema public, drizzle, pgboss, tribunal_pubsub cascade; create schema public");
  } finally {
    await close();
  }
  rmSync(join(deployment.dataDir, "database"), { recursive: true, force: true });
  await runCommand(deployment, ["restore", backupFile]);
}

async function runCommand({ env, workingDirectory }: TestDeployment, args: string[]) {
  const { code, stderr } = await runTribunal(args, { env, cwd: workingDirectory });
  if (code !== 0) throw new Error(`tribunal ${args[0]} exited with ${code}: ${stderr}`);
}
