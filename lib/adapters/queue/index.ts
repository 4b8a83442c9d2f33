export type { EnqueueOptions, JobHandler, JobQueue, QueueName, WorkOptions } from "./jobs.ts";
export { ShutdownError } from "./jobs.ts";
export { startJobs } from "./start.ts";
