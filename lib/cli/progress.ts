import { formatCountWithNoun, replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import { normalizeFailureReason } from "#/lib/domain/report/finding-text.ts";
import type { StageEvent } from "#/lib/engine/agent/stage.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import { formatDollars } from "#/lib/engine/budget/admission.ts";
import { formatCostRange, type ReviewEstimate } from "#/lib/engine/budget/estimate.ts";

function printLine(line: string): void {
  console.error(replaceControlCharacters(line).replaceAll("\n", " "));
}

export function printReviewScope(
  title: string,
  { scope, parts }: Brief,
  { estimate, maxUsd }: { estimate: ReviewEstimate | null; maxUsd: number },
): void {
  const fileCountText = formatCountWithNoun(scope.files.filter(({ read }) => read).length, "file");
  printLine(
    `Reviewing ${title}: ${formatCountWithNoun(scope.hunks, "hunk")} in ${fileCountText}${parts.length > 1 ? `, in ${parts.length} parts` : ""}`,
  );
  if (estimate && parts.length > 0) {
    printLine(`Estimated cost: ${formatCostRange(estimate)}. The limit is ${formatDollars(maxUsd * 1e6)}.`);
    if (estimate.extraCacheWrites > 0)
      printLine(
        `${formatDollars(estimate.extraCacheWrites)} of that is for the separate caches of role_models.`,
      );
  }
}

/** Returns a listener that prints each stage's result, with the part number if `parts` has several entries. */
export function createProgressLog({ parts }: Brief): (event: StageEvent) => void {
  const reportedCauses = new Set<string>();
  const startedAt = performance.now();
  return (event) => {
    if (event.status === "running") return;
    const elapsedText = `${((performance.now() - startedAt) / 1000).toFixed(1)}s`.padStart(7);
    const stageLabel = `${elapsedText}  ${event.role}${parts.length > 1 ? `, part ${event.part}` : ""}`;
    if (event.status === "failed") {
      const cause = normalizeFailureReason(event);
      printLine(
        `${stageLabel}: failed${reportedCauses.has(cause) ? " with the same error" : `. ${event.reason}`}`,
      );
      reportedCauses.add(cause);
      return;
    }
    if (event.status === "skipped") return printLine(`${stageLabel}: skipped. ${event.lines.join(" ")}`);
    printLine(event.lines.length > 0 ? `${stageLabel}:` : `${stageLabel}: nothing found`);
    for (const line of event.lines) printLine(`           ${line}`);
  };
}
