import type { Logger } from "pino";
import { Counter, Histogram, Registry } from "prom-client";
import { type Model, ModelError } from "#/lib/adapters/model/model.ts";
import type { JobHandler, JobQueue, QueueName } from "#/lib/adapters/queue/index.ts";
import { getCustomReviewerName } from "#/lib/domain/findings/finding.ts";

/** Per-process metrics. No label contains an account or a repository, so cardinality is bounded. */
export type Meters = {
  registry: Registry;
  instrumentJobs(jobs: JobQueue): JobQueue;
  instrumentModel(model: Model): Model;
  countWebhook(response: Response): Response;
};

const DURATION_BUCKETS_SECONDS = [0.1, 0.5, 1, 2.5, 5, 15, 30, 60, 120, 300, 600, 1800];

export function createMeters(log: Logger): Meters {
  const registry = new Registry();
  const registers = [registry];
  const jobDurationHistogram = new Histogram({
    name: "tribunal_job_duration_seconds",
    help: "Duration of the jobs that this process ran",
    labelNames: ["queue", "outcome"],
    buckets: DURATION_BUCKETS_SECONDS,
    registers,
  });
  const callDurationHistogram = new Histogram({
    name: "tribunal_model_call_duration_seconds",
    help: "Duration of the model calls that this process made",
    labelNames: ["role", "outcome"],
    buckets: DURATION_BUCKETS_SECONDS,
    registers,
  });
  const tokenCounter = new Counter({
    name: "tribunal_model_tokens_total",
    help: "Tokens used by successful model calls",
    labelNames: ["kind"],
    registers,
  });
  const webhookCounter = new Counter({
    name: "tribunal_webhooks_total",
    help: "Webhooks by response status",
    labelNames: ["status"],
    registers,
  });

  const wrapWithJobTimer =
    (queue: QueueName, handler: JobHandler): JobHandler =>
    async (key, signal) => {
      const stopTimer = jobDurationHistogram.startTimer({ queue });
      let handlerOutcome = "failed";
      try {
        await handler(key, signal);
        handlerOutcome = "done";
      } finally {
        const outcome = signal.aborted ? "stopped" : handlerOutcome;
        const durationMs = Math.round(stopTimer({ outcome }) * 1000);
        log[queue === "iterate" ? "info" : "debug"]({ queue, key, outcome, ms: durationMs }, "A job ended");
      }
    };

  return {
    registry,
    instrumentJobs: (jobs) => ({
      ...jobs,
      startWorker: (queue, options, handler) =>
        jobs.startWorker(queue, options, wrapWithJobTimer(queue, handler)),
    }),
    instrumentModel: (model) => async (call) => {
      // Users choose the names of custom reviewers, so those would make the label's cardinality unbounded.
      const role = getCustomReviewerName(call.id.role) ? "custom" : call.id.role;
      const stopTimer = callDurationHistogram.startTimer({ role });
      const modelResponse = await model(call).catch((error: unknown) => {
        stopTimer({ outcome: error instanceof ModelError ? error.kind : "stopped" });
        throw error;
      });
      stopTimer({ outcome: "answered" });
      const { input, output, cacheRead: cache_read, cacheWrite: cache_write } = modelResponse.usage;
      for (const [kind, tokenCount] of Object.entries({ input, output, cache_read, cache_write }))
        tokenCounter.inc({ kind }, tokenCount);
      return modelResponse;
    },
    countWebhook(response) {
      webhookCounter.inc({ status: response.status });
      return response;
    },
  };
}
