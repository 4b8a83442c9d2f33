import { pingDatabase } from "#/db/connection/ping.ts";
import type { Runtime } from "#/lib/server/runtime.ts";

export async function isDatabaseReachable({ db, log }: Runtime): Promise<boolean> {
  try {
    await pingDatabase(db);
    return true;
  } catch (error) {
    log.error({ err: error }, "The health check could not reach the database");
    return false;
  }
}
