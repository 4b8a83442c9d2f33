import clsx from "clsx";
import type { ReactNode } from "react";
import { ContinueReview } from "#/components/actions/continue-review.tsx";
import { PullActions } from "#/components/actions/pull-actions.tsx";
import { STATUS_STYLES, StatusExplanation } from "#/components/lists/pull-status.tsx";
import { Card } from "#/components/ui/card.tsx";
import { formatDuration, formatShortSha } from "#/components/ui/format.ts";
import { DECISION_DISPLAYS, SeverityBadge } from "#/components/ui/review-badges.tsx";
import { ElapsedTime } from "#/components/ui/time.tsx";
import { BACKGROUND_CLASS_BY_TONE, TEXT_CLASS_BY_TONE } from "#/components/ui/tone.ts";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import { countBySeverity, SEVERITIES } from "#/lib/domain/findings/severity.ts";
import type { IterationResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import type { PullResponse } from "#/lib/server/api/routers/pulls/views/pull.ts";
import { Cost } from "./cost.tsx";
import { canActOnPull, findActiveIteration, isActive } from "./selectors.ts";

export function ReviewStatusCard({ pull }: { pull: PullResponse }): ReactNode {
  const { status } = pull;
  const { tone, Icon } = STATUS_STYLES[status.code];
  const openCountBySeverity = countBySeverity(pull.findings.filter(({ status }) => status === "open"));
  const latestReview = pull.iterations.findLast(
    ({ kind, status }) => kind === "review" && status !== "stopped",
  );
  const remainingReviewEstimate =
    pull.verdict === "INCOMPLETE" && pull.state === "open" ? latestReview?.shortfall : null;
  const openSeverities = SEVERITIES.filter((severity) => openCountBySeverity[severity] > 0);
  return (
    <Card>
      <div className="flex flex-wrap items-center justify-between gap-x-10 gap-y-4 px-4 py-3.5">
        <div role="status" className="flex min-w-0 flex-1 basis-72 items-center gap-3">
          <span
            className={clsx(
              "grid size-9 shrink-0 place-items-center rounded-lg",
              BACKGROUND_CLASS_BY_TONE[tone],
              TEXT_CLASS_BY_TONE[tone],
            )}
          >
            <Icon className="size-4.5!" />
          </span>
          <div className="min-w-0">
            <p className="font-semibold text-base">{status.label}</p>
            <p className="wrap-anywhere text-muted text-xs">{describeState(pull)}</p>
          </div>
        </div>
        <dl className="flex flex-wrap gap-3 max-sm:w-full max-sm:justify-between sm:gap-x-10">
          <Statistic label="Open findings">
            {openSeverities.length === 0 && (pull.decision ? "None" : "None yet")}
            {openSeverities.map((severity) => (
              <SeverityBadge key={severity} severity={severity} count={openCountBySeverity[severity]} />
            ))}
          </Statistic>
          <Statistic label="Iterations">{pull.iterations.length}</Statistic>
          <Statistic label="Time">
            <TotalTime pull={pull} />
          </Statistic>
          <Statistic label="Cost">
            <Cost {...pull.spending} />
          </Statistic>
        </dl>
      </div>
      {(status.causes.length > 0 || status.nextStep) && (
        <section aria-label="Cause and next step" className="border-t px-4 py-3">
          <StatusExplanation status={status} />
        </section>
      )}
      {canActOnPull(pull) && (
        <div className="flex flex-wrap items-center justify-end gap-2 rounded-b-lg border-t bg-subtle px-4 py-2 max-sm:*:flex-1 max-sm:*:basis-1/3">
          <p className="mr-auto text-muted text-xs max-md:hidden">
            Each action shows its effect on GitHub first.
          </p>
          <PullActions
            pull={{ ...pull, isOverridden: pull.override !== null, isActive: pull.iterations.some(isActive) }}
          />
          {remainingReviewEstimate && pull.level === "admin" && (
            <ContinueReview pull={pull} remainingDollars={remainingReviewEstimate.remainingDollars} />
          )}
        </div>
      )}
    </Card>
  );
}

function Statistic({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-0.5">
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="flex h-5 items-center gap-1 font-medium tabular-nums">{children}</dd>
    </div>
  );
}

/** Renders the total duration of the iterations of `pull`, excluding the time between them. */
function TotalTime({ pull }: { pull: PullResponse }): ReactNode {
  const totalDurationMs = pull.iterations.reduce(
    (durationSumMs, { startedAt, endedAt }) =>
      durationSumMs + (startedAt && endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : 0),
    0,
  );
  const activeStartedAt = findActiveIteration(pull)?.startedAt;
  return activeStartedAt ? (
    <ElapsedTime startTime={new Date(Date.parse(activeStartedAt) - totalDurationMs)} />
  ) : (
    formatDuration(totalDurationMs)
  );
}

/** Describes the progress of the active iteration of `pull`, or else its decision and head commit. */
function describeState(pull: PullResponse): string {
  const { status, decision, verdict, override, confirmedBy: confirmerLogins, head } = pull;
  const activeIteration = findActiveIteration(pull);
  if (activeIteration) return `Iteration ${activeIteration.number}: ${describeProgress(activeIteration)}.`;
  const commitLabel = head ? formatShortSha(head) : "the head";
  if (pull.isConcluding) return `Recording the review of ${commitLabel}.`;
  if (!decision || status.code === "not_reviewed") return `There is no review of ${commitLabel}.`;
  if (verdict === "INCOMPLETE" && !override) {
    const consequenceText =
      decision === "REQUEST_CHANGES" ? "and what it did find blocks" : "so it is not a pass";
    return `The review of ${commitLabel} did not finish, ${consequenceText}.`;
  }
  const { label } = DECISION_DISPLAYS[decision];
  const decisionText = label === status.label ? "" : ` is “${label}”`;
  const overrideText = override ? `, set by ${override.actor}` : "";
  const confirmationText = confirmerLogins.length > 0 ? `, confirmed by ${confirmerLogins.join(", ")}` : "";
  return `The decision on ${commitLabel}${decisionText}${overrideText}${confirmationText}.`;
}

function describeProgress({ status, stages }: IterationResponse): string {
  const runningRoles = new Set(stages.filter((stage) => stage.status === "running").map(({ role }) => role));
  if (runningRoles.size > 0) return `waiting for ${[...runningRoles].map(formatRoleName).join(", ")}`;
  if (status === "queued") return "about to start";
  if (status === "waiting") return "not running";
  return stages.length === 0 ? "building the brief" : "between stages";
}
