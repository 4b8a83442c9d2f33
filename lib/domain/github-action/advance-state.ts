import { type Finding, isFromTool } from "#/lib/domain/findings/finding.ts";
import { INITIAL_FINDING_PROGRESS, type Recheck } from "#/lib/domain/findings/lifecycle.ts";
import { reviseFinding, type TrackedLocation } from "#/lib/domain/findings/revise.ts";
import type { PanelOutput } from "#/lib/domain/report/report.ts";
import { type ActionFinding, type ActionIteration, type ActionState, stripUnusedFields } from "./state.ts";

type PanelOutcome = Pick<PanelOutput, "findings" | "walkthrough" | "positives"> & { rechecks: Recheck[] };

/** Returns the state after `iteration`. An incomplete iteration can reopen a finding, but closes none. */
export function advanceState(
  state: ActionState,
  iteration: ActionIteration,
  trackedLocationsByNumber: Map<number, TrackedLocation>,
  { findings, rechecks, walkthrough, positives }: PanelOutcome,
): ActionState {
  const isComplete = iteration.status === "complete";
  const revisionInputs = { findings, rechecks: isComplete ? rechecks : [], messages: [], author: null };
  const revisedFindings = state.findings.map((finding): ActionFinding => {
    const trackedLocation = trackedLocationsByNumber.get(finding.number);
    if (!trackedLocation) return finding;
    const { isJudged, event, ...revision } = reviseFinding(finding, trackedLocation, revisionInputs);
    if (!isComplete && !event) return finding;
    const newEvents = event ? [{ ...event, iterationId: iteration.id, severity: null }] : [];
    return {
      ...finding,
      ...revision,
      locatedAt: iteration.head,
      judgedIn: isJudged ? iteration.id : finding.judgedIn,
      events: [...finding.events, ...newEvents],
    };
  });
  const newFindings = findings
    .filter((finding) => shouldStoreFinding(finding, isComplete))
    .map((finding) => createActionFinding(finding, iteration));
  return {
    iterations: [...state.iterations, iteration],
    findings: [...revisedFindings, ...newFindings],
    nextNumber: Math.max(state.nextNumber, ...findings.map(({ number }) => number + 1)),
    walkthroughs:
      isComplete && walkthrough.length > 0 ? [...state.walkthroughs, walkthrough] : state.walkthroughs,
    positives: state.positives.length > 0 ? state.positives : positives,
  };
}

/**
 * A finding with a tool among its `sources` is stored even if it was dropped, because the tool reports it again at
 * every push.
 */
function shouldStoreFinding({ disposition, sources }: Finding, isComplete: boolean): boolean {
  if (disposition === "unruled") return false;
  return disposition === "kept" || (disposition === "noted" && isComplete) || sources.some(isFromTool);
}

function createActionFinding(finding: Finding, { id, head }: ActionIteration): ActionFinding {
  const { status, ...progress } = INITIAL_FINDING_PROGRESS;
  return {
    number: finding.number,
    original: stripUnusedFields(finding),
    status: finding.disposition === "kept" ? status : finding.disposition,
    severity: finding.severity,
    location: finding.location,
    progress,
    raisedIn: id,
    judgedIn: id,
    locatedAt: head,
    events: [],
    isPosted: false,
  };
}
