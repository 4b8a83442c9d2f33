/**
 * These results were recorded from PR-Agent's `/review` with its default settings, a zero-latency model and 50 ms for
 * each request to GitHub, on a machine with two cores. The benchmarks do not run PR-Agent.
 */
export const PR_AGENT_RESULTS = [
  { name: "immer", durationSeconds: 1.47, requestCount: 25 },
  { name: "fastify", durationSeconds: 2.68, requestCount: 47 },
  { name: "zod", durationSeconds: 5.12, requestCount: 90 },
  { name: "rxjs", durationSeconds: 8.31, requestCount: 139 },
] as const;

export const GITHUB_LATENCY_MS = 50;
