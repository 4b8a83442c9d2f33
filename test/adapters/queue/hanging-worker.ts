// A process that starts job 7 and never finishes it.
import pino from "pino";
import { startJobs } from "#/lib/adapters/queue/index.ts";
import { openDatabaseFromEnv } from "#/test/support/database.ts";

const database = await openDatabaseFromEnv(JSON.parse(process.argv[2]));
const jobs = await startJobs(database, pino({ level: "silent" }));
await jobs.enqueue(database.db, "iterate", 7);
await jobs.startWorker("iterate", { concurrency: 1 }, () => new Promise(() => console.log("running")));
