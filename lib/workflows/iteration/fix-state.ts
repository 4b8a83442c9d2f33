import type { FileChange } from "#/lib/domain/diff/change.ts";
import { hasOverlappingEdits } from "#/lib/domain/diff/overlapping-edits.ts";
import type { FixState } from "#/lib/domain/findings/lifecycle.ts";
import type { FindingHistory } from "#/lib/domain/findings/revise.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { InterdiffSource } from "./interdiff.ts";

export type ReviewedHead = Pick<IterationRow, "id" | "head" | "status">;

type PushContext = {
  head: string;
  /** The pull request's review iterations, oldest first. */
  iterations: ReviewedHead[];
  /** Returns false if `file` was changed only by a rebase or a merge from the base. */
  isAuthorEdit(file: FileChange): boolean;
};

/**
 * A withdrawal can be due to a reply or to pushed code, so a revert causes a recheck and never reopens `finding`
 * directly.
 */
export async function getFixState(
  interdiffSource: InterdiffSource,
  finding: FindingHistory,
  pushContext: PushContext,
): Promise<FixState> {
  if (finding.status === "fixed") return compareFixWithHead(interdiffSource, finding, pushContext);
  if (!isWithdrawnAfterPush(finding, pushContext.iterations)) return "intact";
  return (await compareFixWithHead(interdiffSource, finding, pushContext)) === "reverted"
    ? "edited"
    : "intact";
}

function isWithdrawnAfterPush(
  { status, raisedIn, events }: FindingHistory,
  iterations: ReviewedHead[],
): boolean {
  const findHead = (iterationId?: number | null): string | undefined =>
    iterations.find(({ id }) => id === iterationId)?.head;
  const withdrawal = events.findLast(({ kind }) => kind === "withdrawn");
  return status === "withdrawn" && findHead(withdrawal?.iterationId) !== findHead(raisedIn);
}

/** A fix can be in any file, so every edit since `finding` was raised counts as part of the fix. */
async function compareFixWithHead(
  { repository, loadInterdiff }: InterdiffSource,
  finding: FindingHistory,
  { head, iterations, isAuthorEdit }: PushContext,
): Promise<FixState> {
  const { raisedIn, locatedAt } = finding;
  if (locatedAt === head) return "intact";
  if (wasOpenAtHead(finding, head, iterations)) return "reverted";

  const raisingHead = iterations.find(({ id }) => id === raisedIn)?.head ?? locatedAt;
  const diffSinceRaised = await loadInterdiff(raisingHead);
  if (diffSinceRaised?.length === 0) return "reverted";
  const pushedFiles = (await loadInterdiff(locatedAt))?.filter(isAuthorEdit);
  if (pushedFiles?.length === 0) return "intact";
  // An earlier head that cannot be fetched gives no evidence that the fix is intact.
  if (!diffSinceRaised || !pushedFiles) return "edited";
  const fixDiff = await repository.readDiff(raisingHead, { commit: locatedAt });
  return hasOverlappingEdits(fixDiff, pushedFiles) ? "edited" : "intact";
}

/** Whether the last review of `head` since the finding was raised left the finding neither fixed nor withdrawn. */
function wasOpenAtHead(
  { raisedIn, events }: FindingHistory,
  head: string,
  iterations: ReviewedHead[],
): boolean {
  const review = iterations.findLast(
    (iteration) =>
      iteration.head === head &&
      (iteration.id === raisedIn || (iteration.id > raisedIn && iteration.status === "complete")),
  );
  if (!review) return false;
  const event = events.findLast(({ iterationId }) => iterationId !== null && iterationId <= review.id);
  return event?.kind !== "fixed" && event?.kind !== "withdrawn";
}
