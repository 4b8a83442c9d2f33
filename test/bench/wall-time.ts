import { setTimeout as sleep } from "node:timers/promises";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import { loadNpmChange } from "#/test/support/npm-changes.ts";
import type { PanelScript } from "#/test/support/scripted-panel.ts";
import { loadUsageProfile, type UsageProfile } from "#/test/support/usage-profile.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { computeCostInDollars } from "./harness/billing.ts";
import { withServer } from "./harness/server.ts";
import { measureReview, TIMED_ENVIRONMENT_OPTIONS } from "./harness/timed-review.ts";
import { truncateChange } from "./harness/truncate-change.ts";

const MODEL_SPEED = { firstTokenMs: 1000, tokensPerSecond: 60 };

/** In the median of 16 recorded reviews by a model, each reviewer took two turns, and the critic and the judge one. */
const TWO_TURN_ROLES: readonly string[] = REVIEWERS;
const CALL_COUNT = 12;
const SEQUENTIAL_CALL_COUNT = 4;

/**
 * The thinking time that each call skips. The reported time adds it back once per sequential call, which is exact if
 * the remaining call duration is long enough that a reviewer with two turns finishes last.
 */
const SKIPPED_THINKING_SECONDS = 13;

/**
 * The duration and cost measured once at release 0.1 (commit 89bb17c), with this change, these defects and this
 * simulation. There, `contracts` took three turns and every other role two, which were that release's medians.
 */
const RELEASE_0_1_BASELINE = { durationSeconds: 139, costDollars: 0.319 };

/** Simulates a model's latency and usage on the first 20 files of the zod change with five findings. */
export async function measureWallTime(): Promise<BenchmarkRow[]> {
  const change = await truncateChange(await loadNpmChange("zod"), { fileCount: 20 });
  const profile = await loadUsageProfile("typical", change);
  const script = {
    usage: { ...profile, toolTurns: { min: 0, max: 0 } },
    interceptRequest: createThinkingDelayInterceptor(profile),
  };
  const { durationSeconds: reviewSeconds, calls } = await withServer(
    { ...TIMED_ENVIRONMENT_OPTIONS, ...script, model: MODEL_SPEED },
    async (server) => measureReview(server, await server.createRepository(change), change),
  );
  if (calls.length !== CALL_COUNT) throw new Error(`Expected ${CALL_COUNT} model calls, got ${calls.length}`);
  return [
    buildBenchmarkRow(
      "simulated time, 20 files",
      reviewSeconds + SEQUENTIAL_CALL_COUNT * SKIPPED_THINKING_SECONDS,
      "s",
      {
        baseline: RELEASE_0_1_BASELINE.durationSeconds,
        atMost: 0.6 * RELEASE_0_1_BASELINE.durationSeconds,
      },
    ),
    buildBenchmarkRow("simulated cost, 20 files", computeCostInDollars(calls), "USD", {
      baseline: RELEASE_0_1_BASELINE.costDollars,
      atMost: 0.75 * RELEASE_0_1_BASELINE.costDollars,
    }),
  ];
}

/** The fake model bills thinking tokens but spends no time on them, so the interceptor adds that time. */
function createThinkingDelayInterceptor({
  thinkingTokens,
  readFileInput,
}: UsageProfile): PanelScript["interceptRequest"] {
  return async ({ role, turn }, { beginResponse }) => {
    await beginResponse();
    await sleep(1000 * (thinkingTokens.max / MODEL_SPEED.tokensPerSecond - SKIPPED_THINKING_SECONDS));
    if (turn === 1 && TWO_TURN_ROLES.includes(role))
      return { toolCalls: [{ name: "read_file", input: readFileInput }] };
  };
}
