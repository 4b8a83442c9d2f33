import {
  formatBulletList,
  formatCodeSpan,
  formatCountWithNoun,
  formatSection,
  joinBlocks,
  sanitizeInlineMarkdown,
} from "#/lib/domain/markdown/markdown.ts";
import { formatDollars } from "#/lib/engine/budget/admission.ts";
import type { CaseResult, ScoredCase } from "./run-case.ts";
import {
  computeAccuracyMetrics,
  computeMedian,
  EVAL_STAGES,
  type EvalTotals,
  mapStages,
  sumNumbers,
  sumTotals,
} from "./score.ts";

/** `paidCostMicroDollars` is this run's cost. Other costs count a cached response at its original price. */
export type EvaluationReport = {
  model: string;
  effort: string;
  matchModel: string;
  caseResults: CaseResult[];
  paidCostMicroDollars: number;
};

export function renderEvaluationJson({
  model,
  effort,
  matchModel,
  caseResults,
  paidCostMicroDollars,
}: EvaluationReport): string {
  const scoredCases = filterScoredCases(caseResults);
  const stages = mapStages((stage) =>
    toSummaryJson(scoredCases.map((caseResult) => caseResult.stages[stage])),
  );
  const baselines = listBaselines(scoredCases);
  const reportJson = {
    complete: scoredCases.length === caseResults.length,
    model,
    effort,
    match_model: matchModel,
    counts: {
      cases: caseResults.length,
      scored: scoredCases.length,
      clean: filterCleanCases(scoredCases).length,
    },
    overall: stages.judge,
    stages,
    baseline: baselines.length > 0 ? toSummaryJson(baselines) : null,
    matching_usd: sumMatchingCost(scoredCases) / 1e6,
    paid_usd: paidCostMicroDollars / 1e6,
    cases: caseResults.map((caseResult) => {
      if (caseResult.status === "incomplete") return caseResult;
      const { stages, baseline, matchingCostMicroDollars: caseMatchingCost, ...caseFields } = caseResult;
      return {
        ...caseFields,
        stages: mapStages((stage) => toTotalsJson(stages[stage])),
        baseline: baseline && toTotalsJson(baseline),
        matching_usd: caseMatchingCost / 1e6,
      };
    }),
  };
  return `${JSON.stringify(reportJson, null, 2)}\n`;
}

export function renderEvaluationMarkdown({
  model,
  effort,
  matchModel,
  caseResults,
  paidCostMicroDollars,
}: EvaluationReport): string {
  const scoredCases = filterScoredCases(caseResults);
  const incompleteCaseLines = caseResults.flatMap((caseResult) =>
    caseResult.status === "incomplete"
      ? `${formatCodeSpan(caseResult.name)}: ${sanitizeInlineMarkdown(caseResult.reason)}`
      : [],
  );
  const renderCaseItems = (key: "missed" | "unexpected"): string =>
    formatBulletList(
      scoredCases.flatMap((caseResult) =>
        caseResult[key].map((text) => `${formatCodeSpan(caseResult.name)}: ${sanitizeInlineMarkdown(text)}`),
      ),
    );
  const baselines = listBaselines(scoredCases);
  const stageRows = [
    ...EVAL_STAGES.map((stage) =>
      formatSummaryRow(
        stage === "judge" ? "**judge** (overall)" : stage,
        scoredCases.map(({ stages }) => stages[stage]),
      ),
    ),
    ...(baselines.length > 0 ? [formatSummaryRow("single pass (baseline)", baselines)] : []),
  ];
  const columns = ["Findings", "Faults found", "Cost", "Time"];
  return `${joinBlocks([
    "# Evaluation",
    `${scoredCases.length} of ${formatCountWithNoun(caseResults.length, "case")} scored, with ${formatCodeSpan(model)} at ${effort} effort.`,
    incompleteCaseLines.length > 0 &&
      `**INCOMPLETE.** No figure includes the ${formatCountWithNoun(incompleteCaseLines.length, "case")} that did not finish. Fix the cause below and rerun the command to resume.`,
    scoredCases.length > 0 &&
      renderTable(
        [
          "After",
          "Precision",
          "Recall",
          "F1",
          "Clean cases flagged",
          ...columns,
          "Median turns",
          "Median calls",
        ],
        stageRows,
      ),
    scoredCases.length > 0 &&
      `Matching findings to faults with ${formatCodeSpan(matchModel)} cost another ${formatDollars(sumMatchingCost(scoredCases))}.`,
    `This run paid ${formatDollars(paidCostMicroDollars)}. A cached response is free, and the tables count it at its original cost.`,
    formatSection("## Did not finish", formatBulletList(incompleteCaseLines)),
    scoredCases.length > 0 &&
      formatSection(
        "## Cases",
        renderTable(
          ["Case", ...columns, "Turns", "Calls"],
          scoredCases.map(({ name, stages }) => [
            sanitizeInlineMarkdown(name),
            ...formatTotalsCells(stages.judge),
            String(stages.judge.turnCount),
            String(stages.judge.callCount),
          ]),
        ),
      ),
    formatSection("## Faults missed", renderCaseItems("missed")),
    formatSection("## Findings that match no label", renderCaseItems("unexpected")),
  ])}\n`;
}

function filterScoredCases(caseResults: CaseResult[]): ScoredCase[] {
  return caseResults.filter((caseResult) => caseResult.status === "complete");
}

function filterCleanCases(scoredCases: ScoredCase[]): ScoredCase[] {
  return scoredCases.filter(({ stages }) => stages.judge.defectCount === 0);
}

function listBaselines(scoredCases: ScoredCase[]): EvalTotals[] {
  return scoredCases.flatMap(({ baseline }) => baseline ?? []);
}

/** `caseTotals` has one entry for each case. */
function summarizeCases(caseTotals: EvalTotals[]): {
  cleanCaseCount: number;
  flaggedCaseCount: number;
  medianTurnCount: number | null;
  medianCallCount: number | null;
} {
  const cleanCaseTotals = caseTotals.filter(({ defectCount }) => defectCount === 0);
  return {
    cleanCaseCount: cleanCaseTotals.length,
    flaggedCaseCount: cleanCaseTotals.filter(({ findingCount }) => findingCount > 0).length,
    medianTurnCount: computeMedian(caseTotals.map(({ turnCount }) => turnCount)),
    medianCallCount: computeMedian(caseTotals.map(({ callCount }) => callCount)),
  };
}

function toSummaryJson(caseTotals: EvalTotals[]): object {
  const { flaggedCaseCount, medianTurnCount, medianCallCount } = summarizeCases(caseTotals);
  return {
    ...toTotalsJson(sumTotals(caseTotals)),
    clean_cases_flagged: flaggedCaseCount,
    median_turns: medianTurnCount,
    median_calls: medianCallCount,
  };
}

function formatSummaryRow(label: string, caseTotals: EvalTotals[]): string[] {
  const overallTotals = sumTotals(caseTotals);
  const { precision, recall, f1 } = computeAccuracyMetrics(overallTotals);
  const { cleanCaseCount, flaggedCaseCount, medianTurnCount, medianCallCount } = summarizeCases(caseTotals);
  return [
    label,
    ...[precision, recall, f1].map(formatPercent),
    `${flaggedCaseCount} of ${cleanCaseCount}`,
    ...formatTotalsCells(overallTotals),
    String(medianTurnCount),
    String(medianCallCount),
  ];
}

function sumMatchingCost(scoredCases: ScoredCase[]): number {
  return sumNumbers(scoredCases.map((caseResult) => caseResult.matchingCostMicroDollars));
}

/** The JSON keys are part of the public output format. */
function toTotalsJson(totals: EvalTotals): object {
  return {
    ...computeAccuracyMetrics(totals),
    faults: totals.defectCount,
    findings: totals.findingCount,
    found: totals.foundCount,
    usd: totals.cost / 1e6,
    seconds: totals.durationMs / 1000,
    turns: totals.turnCount,
    calls: totals.callCount,
  };
}

function formatTotalsCells({
  defectCount,
  findingCount,
  foundCount,
  cost,
  durationMs,
}: EvalTotals): string[] {
  const durationText = `${(durationMs / 1000).toFixed(1)} s`;
  return [String(findingCount), `${foundCount} of ${defectCount}`, formatDollars(cost), durationText];
}

function formatPercent(ratio: number | null): string {
  return ratio === null ? "–" : `${(100 * ratio).toFixed(1)}%`;
}

function renderTable(headings: string[], rows: string[][]): string {
  const separatorRow = headings.map((_, index) => (index === 0 ? "---" : "--:"));
  return [headings, separatorRow, ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
