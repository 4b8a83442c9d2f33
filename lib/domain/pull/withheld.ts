import { containsFindingId } from "#/lib/domain/findings/finding.ts";
import { isWithheld, omitWithheld } from "#/lib/domain/findings/hold.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import type { IterationSummary, PullHistory, TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type { PullState } from "./pull-state.ts";

/**
 * Returns `pullState` without withheld findings, and without any `walkthrough` or `positives` that can disclose one.
 */
export function redactWithheldFindings(pullState: PullState): PullState {
  const { history } = pullState;
  const raisingIterationIds = new Set(history.findings.filter(isWithheld).map(({ raisedIn }) => raisedIn));
  const iterations = history.iterations.map((iteration) => {
    const { id, outcome } = iteration;
    if (!outcome) return iteration;
    const text = [...outcome.walkthrough, ...outcome.positives].join("\n");
    return raisingIterationIds.has(id) || canDiscloseWithheldFinding(history, iteration, text)
      ? { ...iteration, outcome: { ...outcome, walkthrough: [], positives: [] } }
      : iteration;
  });
  return { ...pullState, history: { ...history, iterations, findings: omitWithheld(history.findings) } };
}

/**
 * Whether `text`, which the model wrote in `iteration`, can disclose a withheld finding: it references such a
 * finding, or one was open during `iteration`, in which case the model may have paraphrased it.
 */
export function canDiscloseWithheldFinding(
  { findings }: PullHistory,
  iteration: IterationSummary,
  text: string,
): boolean {
  return findings
    .filter((finding) => isWithheld(finding) && finding.raisedIn < iteration.id)
    .some(
      ({ number, status, events, original }) =>
        status === "open" ||
        events.some(({ createdAt }) => createdAt >= iteration.createdAt) ||
        containsFindingId(text, number) ||
        text.toLowerCase().includes(original.title.toLowerCase()),
    );
}

/**
 * Returns the open `findings` of the held review with `reviewMetadata`, including those that are posted only in the
 * summary.
 */
export function listFindingsInHold(
  { findings }: PullHistory,
  { reviewMetadata }: EffectRow,
): TrackedFinding[] {
  if (!reviewMetadata) return [];
  return findings.filter(
    (finding) =>
      finding.status === "open" && (isWithheld(finding) || reviewMetadata.findings.includes(finding.number)),
  );
}
