import { computeConclusion, type Decision, type ReviewConclusion } from "#/lib/domain/findings/decision.ts";
import { compareSeverity } from "#/lib/domain/findings/severity.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { ACTIVE_STATUSES } from "#/lib/domain/records/iteration.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";
import type { IterationSummary, PullHistory, TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import { isAuthorTrusted, type PullState } from "./pull-state.ts";
import { isAppEmail } from "./snapshot.ts";

/** The verdict, decision and override of the review at one head. */
export type ReviewStatus<
  IterationType = IterationSummary,
  FindingType = TrackedFinding,
> = ReviewConclusion & {
  iteration: IterationType;
  openFindings: FindingType[];
  /** Whether the review approves with open P1 findings, because the author has answered or tried to fix each one. */
  isApprovedAtLimit: boolean;
  isAtIterationLimit: boolean;
  /** The decision from the findings and the policy, before any override. */
  computedDecision: Decision;
  /** The override in effect for this head and base. It can be a withdrawal, whose `detail.decision` is null. */
  override: ActionRow | null;
  /** Equal to `override` if that action set `decision`, otherwise null. */
  decidingOverride: ActionRow | null;
};

/** The fields of an iteration and of a finding that a decision depends on. */
export type DecisionIteration = Pick<IterationSummary, "id" | "status" | "carriedOver" | "head" | "baseKey"> &
  Partial<Pick<IterationSummary, "outcome">>;
export type DecisionFinding = Pick<
  TrackedFinding,
  "number" | "status" | "severity" | "raisedIn" | "progress"
>;

type HistoryAndSnapshot = Pick<PullState, "history" | "snapshot">;

export function isActive({ status }: Pick<IterationSummary, "status">): boolean {
  return ACTIVE_STATUSES.includes(status);
}

/** Returns the active iteration among `iterations` and `respondIterations`. A pull request has at most one. */
export function findActiveIteration({ iterations, respondIterations }: PullHistory): IterationSummary | null {
  return [...iterations, ...respondIterations].find(isActive) ?? null;
}

export function isFinished({ status }: IterationSummary): boolean {
  return status === "complete" || status === "incomplete";
}

export function isAtHead(
  { head, baseKey }: IterationSummary,
  { snapshot }: Pick<HistoryAndSnapshot, "snapshot">,
): boolean {
  return head === snapshot.head && baseKey === snapshot.baseKey;
}

/**
 * Returns the latest finished review in `iterations`. Skips a failed reply iteration at a reviewed head, which changed
 * no findings.
 */
export function findLatestReview({ iterations }: PullHistory): IterationSummary | null {
  return iterations.filter(isFinished).reduce<IterationSummary | null>((latestReview, nextReview) => {
    const isHeadReviewed =
      latestReview?.status === "complete" &&
      latestReview.head === nextReview.head &&
      latestReview.baseKey === nextReview.baseKey;
    return isHeadReviewed && nextReview.status === "incomplete" && !nextReview.triggers.full
      ? latestReview
      : nextReview;
  }, null);
}

/** Returns the latest review in `pullState` if it is for the current head and base. */
export function findCurrentIteration(pullState: HistoryAndSnapshot): IterationSummary | null {
  const latestReview = findLatestReview(pullState.history);
  return latestReview && isAtHead(latestReview, pullState) ? latestReview : null;
}

/** Computes the decision from the current findings, any override in `acts`, and `policy`. */
export function computeReviewStatus<
  IterationType extends DecisionIteration,
  FindingType extends DecisionFinding,
>(
  iteration: IterationType,
  {
    iterations,
    findings,
    acts,
  }: { iterations: DecisionIteration[]; findings: FindingType[]; acts: ActionRow[] },
  policy: Policy,
): ReviewStatus<IterationType, FindingType> {
  const openFindings = findings.filter(({ status }) => status === "open");
  const hasReadFiles = !hasNothingToRead(iteration);
  const { verdict, decision } = computeConclusion(openFindings, {
    hasReadFiles,
    isComplete: iteration.status === "complete",
    blockAtP1: policy.block_at_p1,
  });

  const countedIterations = iterations.filter(
    ({ status, carriedOver }) => status === "complete" && !carriedOver,
  );
  const isAtIterationLimit = countedIterations.length >= policy.settle_from_iteration;
  const wasAddressed = ({ severity, raisedIn, progress }: DecisionFinding): boolean =>
    severity === "P2" ||
    (raisedIn !== countedIterations.at(-1)?.id && (progress.answered || progress.attempted));
  const isApprovedAtLimit =
    isAtIterationLimit &&
    hasReadFiles &&
    verdict === "NEEDS_CHANGES" &&
    decision === "COMMENT" &&
    openFindings.every(wasAddressed);
  const computedDecision = isApprovedAtLimit ? "APPROVE" : decision;

  const lastOverride = findLastOverride(iteration, acts);
  const override =
    lastOverride && !isOverrideSuperseded(lastOverride, computedDecision, openFindings, policy)
      ? lastOverride
      : null;
  const overrideDecision = override?.detail.decision;
  return {
    iteration,
    openFindings,
    verdict,
    decision: overrideDecision ?? computedDecision,
    isApprovedAtLimit: isApprovedAtLimit && !overrideDecision,
    isAtIterationLimit,
    computedDecision,
    override,
    decidingOverride: overrideDecision ? override : null,
  };
}

function findLastOverride(
  iteration: Pick<DecisionIteration, "head" | "baseKey">,
  acts: ActionRow[],
): ActionRow | undefined {
  return acts.findLast(
    ({ kind, head, detail }) =>
      kind === "override" && head === iteration.head && detail.baseKey === iteration.baseKey,
  );
}

/** Returns the override that set `decision`, if any. Ignores the policy, which may have changed since `iteration`. */
export function findDecidingOverride(
  iteration: Pick<DecisionIteration, "head" | "baseKey">,
  acts: ActionRow[],
  decision: Decision,
): ActionRow | null {
  const override = findLastOverride(iteration, acts);
  return override?.detail.decision === decision ? override : null;
}

/** Whether the `openFindings` that were opened or raised in severity after the override make the review block again. */
function isOverrideSuperseded(
  { detail }: ActionRow,
  computedDecision: Decision,
  openFindings: DecisionFinding[],
  policy: Policy,
): boolean {
  const { decision, replaced, seen: severitiesAtOverride } = detail;
  if (computedDecision !== "REQUEST_CHANGES" || !decision || decision === computedDecision) return false;
  const newFindings = openFindings.filter(({ number, severity }) => {
    const severityAtOverride = severitiesAtOverride?.[number];
    return !severityAtOverride || compareSeverity(severity, severityAtOverride) < 0;
  });
  const newFindingsConclusion = computeConclusion(newFindings, {
    isComplete: true,
    blockAtP1: policy.block_at_p1,
  });
  return replaced !== computedDecision || newFindingsConclusion.decision === computedDecision;
}

/** Returns the writers' actions after `endedAt`. */
export function listActsSince(
  { endedAt }: IterationSummary,
  { acts }: Pick<PullHistory, "acts">,
): ActionRow[] {
  return acts.filter(
    ({ kind, createdAt }) =>
      !["refused", "inquiry", "approve"].includes(kind) && endedAt !== null && createdAt > endedAt,
  );
}

/**
 * Returns the confirmations of `iteration` since the last user change to the review, which invalidates earlier ones.
 */
export function listConfirmations(
  iteration: IterationSummary,
  history: Pick<PullHistory, "acts">,
): ActionRow[] {
  const acts = listActsSince(iteration, history);
  const lastChangeIndex = acts.findLastIndex(({ kind }) =>
    ["dismiss", "restore", "regrade", "override"].includes(kind),
  );
  return acts.slice(lastChangeIndex + 1).filter(({ kind }) => kind === "confirm");
}

export function hasNothingToRead({ outcome }: DecisionIteration): boolean {
  return outcome?.scope?.files.every(({ read }) => !read) ?? false;
}

/** Returns the GitHub review event for `decision`. `downgradeReason` is the reason if it is downgraded to COMMENT. */
export function resolveReviewEvent(
  { decision, iteration }: ReviewStatus,
  pullState: PullState,
): { event: Decision; downgradeReason: string | null } {
  const { snapshot, policy, appSlug } = pullState;
  const toCommentEvent = (downgradeReason: string): { event: Decision; downgradeReason: string } => ({
    event: "COMMENT",
    downgradeReason,
  });
  if (decision === "COMMENT") return { event: decision, downgradeReason: null };
  if (policy.mode !== "decide") return toCommentEvent("Tribunal only advises here");
  if (snapshot.author.login === `${appSlug}[bot]`) return toCommentEvent("Tribunal opened this pull request");
  if (decision === "REQUEST_CHANGES") return { event: decision, downgradeReason: null };

  if (!isAuthorTrusted(pullState)) return toCommentEvent("the author has no write access");
  if (snapshot.commits.some(({ email }) => isAppEmail(email, appSlug)))
    return toCommentEvent("Tribunal wrote one of the commits");
  return hasNothingToRead(iteration)
    ? toCommentEvent("there was nothing that it could read")
    : { event: decision, downgradeReason: null };
}
