import { GitError } from "#/lib/adapters/git/errors.ts";
import type { Severity } from "#/lib/domain/findings/severity.ts";
import { replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import type { ReviewReport } from "#/lib/domain/report/report.ts";
import { EnvironmentError } from "#/lib/server/config/variables.ts";

export const EXIT_STATUS = { PASS: 0, NEEDS_CHANGES: 1, USAGE: 2, INCOMPLETE: 3 } as const;

export type FailOnSeverity = "p0" | "p1" | "never";

const FAILING_SEVERITIES_BY_THRESHOLD: Record<FailOnSeverity, Severity[]> = {
  p0: ["P0"],
  p1: ["P0", "P1"],
  never: [],
};

/** An incomplete review fails regardless of `failOn`. */
export function getReviewExitStatus(
  { verdict, findings }: Pick<ReviewReport, "verdict" | "findings">,
  failOn: FailOnSeverity,
): number {
  if (verdict === "INCOMPLETE") return EXIT_STATUS.INCOMPLETE;
  const isFailing = findings.some(
    ({ disposition, severity }) =>
      disposition === "kept" && FAILING_SEVERITIES_BY_THRESHOLD[failOn].includes(severity),
  );
  return isFailing ? EXIT_STATUS.NEEDS_CHANGES : EXIT_STATUS.PASS;
}

/** An error that the user can correct. The message is one line. */
export class UsageError extends Error {}

/** The selected scope contains no change. */
export class EmptyChangeError extends UsageError {}

/** Node exits with status 1 on a crash, which a script would interpret as a review with findings. */
export function reportCliError(error: unknown): number {
  const isUsageError =
    error instanceof UsageError || error instanceof GitError || error instanceof EnvironmentError;
  if (!isUsageError) {
    console.error("tribunal:", error);
    return EXIT_STATUS.INCOMPLETE;
  }
  for (const line of replaceControlCharacters((error as Error).message).split("\n"))
    console.error(`tribunal: ${line}`);
  return EXIT_STATUS.USAGE;
}
