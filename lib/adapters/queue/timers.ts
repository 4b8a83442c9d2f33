export type QueueTimers = {
  /** Polling finds the jobs that send no notification: delayed jobs, and jobs recovered from a dead worker. */
  pollIntervalMs: number;
  heartbeatIntervalMs: number;
  /** The backoff after a job's first failure. */
  initialRetryDelayMs: number;
  /** The interval at which one backed-off job is retried early. See outage.ts. */
  probeIntervalMs: number;
  /** The interval at which pg-boss recovers the jobs of dead workers. */
  supervisionIntervalSeconds: number;
};

export const DEFAULT_QUEUE_TIMERS: QueueTimers = {
  pollIntervalMs: 1000,
  heartbeatIntervalMs: 2000,
  initialRetryDelayMs: 1000,
  probeIntervalMs: 5000,
  supervisionIntervalSeconds: 2,
};
