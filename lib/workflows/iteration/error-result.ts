import { GitError, SizeLimitError, UnrelatedCommitsError } from "#/lib/adapters/git/errors.ts";
import { GitHubClientError, GitHubRateLimitError } from "#/lib/adapters/github/errors.ts";
import { ModelError } from "#/lib/adapters/model/model.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { IterationResult } from "./store-result.ts";

/** A failed review is retried later. A failed respond iteration is final, so it gets more attempts. */
const MAX_ERROR_COUNT_BY_KIND = { review: 5, respond: 100 };

/** Converts `error` to the iteration's result, or returns null if the job should be retried. */
export function toErrorResult(
  error: unknown,
  { kind, errorCount }: Pick<IterationRow, "kind" | "errorCount">,
): IterationResult | null {
  const toFailedResult = (reason: string, isTransient = false): IterationResult => ({
    kind: "failed",
    reason,
    passing: isTransient,
  });
  if (error instanceof GitHubRateLimitError)
    return { kind: "waiting", reason: error.message, until: error.retryAt };
  if (error instanceof GitHubClientError)
    return toFailedResult(`GitHub refused access to the code: ${error.message}`);
  if (error instanceof SizeLimitError) return toFailedResult(`${error.message}.`);
  if (error instanceof UnrelatedCommitsError) {
    return toFailedResult(
      `The base and the head share no history: ${error.message}. Rebase the branch onto its base.`,
    );
  }
  if (errorCount < MAX_ERROR_COUNT_BY_KIND[kind]) return null;
  const isUserVisible = error instanceof GitError || error instanceof ModelError;
  return toFailedResult(
    isUserVisible ? error.message : "An internal error occurred. See Tribunal's log.",
    true,
  );
}
