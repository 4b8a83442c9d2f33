import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { GitHubApi } from "#/lib/adapters/github/api.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import { GitHubClientError } from "#/lib/adapters/github/errors.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { type AssumptionResult, createResult, type SmokeReport } from "./report.ts";
import type { ScratchPull } from "./scratch-pull.ts";

export type SmokeContext = {
  report: SmokeReport;
  services: Services;
  installation: InstallationClient;
  userApi: GitHubApi;
  pull: ScratchPull;
  /** Aborts on an interrupt or at the run's timeout. */
  signal: AbortSignal;
  pollIntervalMs: number;
};

/** The maximum number of reads before a mismatch fails, because GitHub's reads are eventually consistent. */
const MAX_READ_COUNT = 10;

/** Passes if `selectValue` returns `expectedValue` for the pull request as GitHub reports it. */
export async function expectOnGitHub(
  { installation, pull, signal, pollIntervalMs }: SmokeContext,
  expectedValue: unknown,
  selectValue: (snapshot: PullSnapshot) => unknown,
): Promise<AssumptionResult> {
  for (let readCount = 1; ; readCount++) {
    const actualValue = selectValue(await installation.readPull(pull));
    const isEqual = isDeepStrictEqual(actualValue, expectedValue);
    if (isEqual || readCount === MAX_READ_COUNT)
      return createResult(
        isEqual,
        `GitHub returned ${JSON.stringify(actualValue)} instead of ${JSON.stringify(expectedValue)}.`,
      );
    await sleep(pollIntervalMs, undefined, { signal });
  }
}

export function expectRejection(
  expectedStatus: number,
  request: Promise<unknown>,
): Promise<AssumptionResult> {
  return request.then(
    () => createResult(false, `GitHub accepted the request, expected status ${expectedStatus}.`),
    (error: unknown) => {
      if (!(error instanceof GitHubClientError)) throw error;
      return createResult(error.status === expectedStatus, `Status ${error.status}: ${error.message}`);
    },
  );
}
