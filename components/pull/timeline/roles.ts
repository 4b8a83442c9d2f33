import { COMBINED_REVIEWER } from "#/lib/domain/findings/finding.ts";
import { formatRoleName } from "#/lib/domain/findings/role-labels.ts";
import type { IterationResponse, StageResponse } from "#/lib/server/api/routers/pulls/views/iteration.ts";
import type { TimeSpanResponse } from "#/lib/server/api/routers/pulls/views/span.ts";

/** One role's work in one iteration, over all its parts and batches. `dollars` is its cost, as in `StageResponse`. */
export type RoleSummary = TimeSpanResponse & {
  role: string;
  status: StageResponse["status"] | "expected";
  stages: StageResponse[];
  dollars: number;
};

const STATUS_PRIORITY: StageResponse["status"][] = ["running", "failed", "stopped", "done", "skipped"];
const MIN_BAR_PERCENT = 3;

/** Lists the reviewers first, in a fixed order. An active iteration also lists the roles that have not started. */
export function summarizeRoles({
  stages,
  reviewers,
  kind,
  status,
  trigger,
}: IterationResponse): RoleSummary[] {
  const adjudicationRoles = kind === "review" ? ["critic", "judge"] : [];
  const isReadingCode = trigger !== "reply" && (status === "queued" || status === "running");
  const startedRoles = stages.map(({ role }) => role);
  const expectedReviewers = startedRoles.includes(COMBINED_REVIEWER) ? [COMBINED_REVIEWER] : reviewers;
  const roles = [
    ...new Set([
      ...expectedReviewers,
      ...startedRoles.filter((role) => !adjudicationRoles.includes(role)),
      ...adjudicationRoles,
    ]),
  ];
  return roles
    .filter((role) => isReadingCode || startedRoles.includes(role))
    .map((role) => {
      const roleStages = stages.filter((stage) => stage.role === role);
      const endTimes = roleStages.map(({ endedAt }) => endedAt);
      return {
        role,
        status:
          STATUS_PRIORITY.find((candidateStatus) =>
            roleStages.some((stage) => stage.status === candidateStatus),
          ) ?? "expected",
        stages: roleStages.toSorted(
          (a, b) => a.part - b.part || a.task.localeCompare(b.task, "en", { numeric: true }),
        ),
        startedAt: roleStages[0]?.startedAt ?? null,
        endedAt: endTimes.includes(null) ? null : (endTimes.toSorted().at(-1) ?? null),
        dollars: roleStages.reduce((totalDollars, { dollars }) => totalDollars + dollars, 0),
      };
    });
}

/** Returns the note that explains why an iteration used the combined reviewer, or null if `stages` has none. */
export function describeCombinedReview({ stages, reviewers }: IterationResponse): string | null {
  if (!stages.some(({ role }) => role === COMBINED_REVIEWER)) return null;
  const coveredReviewers = reviewers.filter((reviewer) =>
    stages.every(({ role, status }) => role !== reviewer || status !== "skipped"),
  );
  const reviewerNames = coveredReviewers.map(formatRoleName).join(", ");
  return `This push changed only a few lines, so one reviewer covers ${reviewerNames}, with fewer tool turns.`;
}

/** Returns a role's distinct result lines, failures first. */
export function listResultLines({ stages }: Pick<RoleSummary, "stages">): string[] {
  const executedStages = stages.filter(({ status }) => status !== "skipped");
  const sortedStages = (executedStages.length > 0 ? executedStages : stages).toSorted(
    (a, b) => STATUS_PRIORITY.indexOf(a.status) - STATUS_PRIORITY.indexOf(b.status),
  );
  const lines = [...new Set(sortedStages.flatMap(({ lines }) => lines))];
  const isDone = executedStages.length > 0 && executedStages.every(({ status }) => status === "done");
  return lines.length === 0 && isDone ? ["Nothing to report"] : lines;
}

/** Returns the position of `span` within its iteration, in percent. An unfinished span extends to 100. */
export function computeBarRange(
  { stages, startedAt }: IterationResponse,
  span: TimeSpanResponse,
): { startPercent: number; widthPercent: number } {
  const startTimestamp = Date.parse(startedAt ?? "");
  const latestTimestamp = Math.max(
    ...stages.map((stage) => Date.parse(stage.endedAt ?? stage.startedAt ?? "")),
  );
  const maxPercent = stages.some(({ endedAt }) => !endedAt) ? 80 : 100;
  const toPercent = (isoTimestamp: string | null): number =>
    isoTimestamp
      ? (maxPercent * (Date.parse(isoTimestamp) - startTimestamp)) /
        Math.max(latestTimestamp - startTimestamp, 1)
      : 100;
  const startPercent = Math.min(toPercent(span.startedAt), 100 - MIN_BAR_PERCENT);
  return { startPercent, widthPercent: Math.max(toPercent(span.endedAt) - startPercent, MIN_BAR_PERCENT) };
}
