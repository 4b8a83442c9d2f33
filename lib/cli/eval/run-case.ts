import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import { createCachingModel, type ResponseCacheOptions } from "#/lib/cli/response-cache.ts";
import { describeLocation, type Finding } from "#/lib/domain/findings/finding.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { toAgentFailure } from "#/lib/engine/agent/failure.ts";
import { buildBrief } from "#/lib/engine/brief/build-brief.ts";
import { loadChange } from "#/lib/engine/brief/masked-repository.ts";
import { runPanel } from "#/lib/engine/panel/run-panel.ts";
import { BASELINE_ROLE, runBaseline } from "./baseline.ts";
import type { EvalCase } from "./case.ts";
import type { OpenedChange } from "./local-change.ts";
import { type FindingClaim, MATCHER_STAGE, matchFindingsToDefects } from "./match.ts";
import {
  computeStageTotals,
  computeTotals,
  type EvalTotals,
  groupFindingsByStage,
  type StageName,
  sumNumbers,
} from "./score.ts";

export type RunCaseOptions = {
  policy: Policy;
  matchModel: string;
  includesBaseline: boolean;
  cacheOptions: ResponseCacheOptions;
  signal: AbortSignal;
};

export type ScoredCase = {
  name: string;
  status: "complete";
  stages: Record<StageName, EvalTotals>;
  /** Null if the baseline was not run. */
  baseline: EvalTotals | null;
  /** The cost of the matcher's calls. */
  matchingCostMicroDollars: number;
  /** Known defects that no kept finding reports. This key and `unexpected` are in the public JSON output. */
  missed: string[];
  /** Kept findings that match no known defect. */
  unexpected: string[];
  /** Every kept finding, with the indexes of the defects that it reports. */
  findings: (FindingClaim & Pick<Finding, "severity"> & { defects: number[] })[];
};

export type CaseResult = ScoredCase | { name: string; status: "incomplete"; reason: string };

export async function runCase(
  { name, ...evalCase }: EvalCase,
  { repository, range, pullMetadata }: OpenedChange,
  { policy, matchModel, includesBaseline, cacheOptions, signal }: RunCaseOptions,
): Promise<CaseResult> {
  const change = await loadChange(repository, range, policy.ignore_paths);
  const briefRequest = {
    change,
    policy,
    // Comments and CI results of a past pull request would reveal its defects.
    pullMetadata: { ...pullMetadata, discussion: [], checks: [] },
    ruleSnapshot: repository.getSnapshot(range.base ? { commit: range.base } : null),
  };
  const brief = await buildBrief(briefRequest);
  if (brief.parts.length === 0)
    return { name, status: "incomplete", reason: "No file of the change can be reviewed." };

  const { model, callCosts, discardResponses } = createCachingModel(cacheOptions);
  const { findings, failures } = await runPanel({
    brief,
    policy,
    maskedRepository: change.maskedRepository,
    model,
    signal,
    onEvent: (event) => (event.status === "failed" ? discardResponses(event) : undefined),
  });
  if (failures[0]) return { name, status: "incomplete", reason: failures[0].reason };

  const defects = await maskStrings(evalCase.defects);
  const findingsByStage = groupFindingsByStage(findings);
  let baselineClaims: FindingClaim[] = [];
  if (includesBaseline) {
    const diffOnlyBrief = await buildBrief({ ...briefRequest, relatedCodeTokenBudget: 0 });
    try {
      baselineClaims = await runBaseline({ model, signal }, policy, diffOnlyBrief);
    } catch (error) {
      const { reason } = toAgentFailure(error);
      await Promise.all(
        callCosts.filter(({ id }) => id.role === BASELINE_ROLE).map(({ id }) => discardResponses(id)),
      );
      return { name, status: "incomplete", reason: `The baseline review failed. ${reason}` };
    }
  }

  let defectIndexesByClaim: Map<FindingClaim, number[]>;
  try {
    defectIndexesByClaim = await matchFindingsToDefects({ model, signal }, matchModel, defects, [
      ...new Set(Object.values(findingsByStage).flat()),
      ...baselineClaims,
    ]);
  } catch (error) {
    const { reason } = toAgentFailure(error);
    await discardResponses(MATCHER_STAGE);
    return { name, status: "incomplete", reason: `The findings could not be matched. ${reason}` };
  }
  const keptFindings = findings
    .filter(({ disposition }) => disposition === "kept")
    .map((finding) => {
      const { location, severity, title, claim } = finding;
      return { location, severity, title, claim, defects: defectIndexesByClaim.get(finding) ?? [] };
    });
  const baselineCosts = callCosts.filter(({ id }) => id.role === BASELINE_ROLE);
  return {
    name,
    status: "complete",
    baseline: includesBaseline
      ? computeTotals(baselineClaims, defectIndexesByClaim, defects.length, [baselineCosts])
      : null,
    stages: computeStageTotals(findingsByStage, defectIndexesByClaim, defects.length, callCosts),
    matchingCostMicroDollars: sumNumbers(
      callCosts.filter(({ id }) => id.role === MATCHER_STAGE.role).map(({ cost }) => cost),
    ),
    missed: defects.filter((_, index) => keptFindings.every((finding) => !finding.defects.includes(index))),
    unexpected: keptFindings
      .filter((finding) => finding.defects.length === 0)
      .map(({ location, title }) => `${describeLocation(location)}: ${title}`),
    findings: keptFindings,
  };
}
