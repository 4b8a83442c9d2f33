import type { Tx } from "#/db/database.ts";
import {
  discardIterationFindings,
  insertFindingEvents,
  insertFindingIfAbsent,
  updateFindings,
} from "#/db/queries/findings.ts";
import { listSentReviews } from "#/lib/domain/desired-state/desired-write.ts";
import { toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import { type Finding, isFindingStatus } from "#/lib/domain/findings/finding.ts";
import { isWithheld } from "#/lib/domain/findings/hold.ts";
import { INITIAL_FINDING_PROGRESS } from "#/lib/domain/findings/lifecycle.ts";
import { sanitizeInlineMarkdown } from "#/lib/domain/markdown/markdown.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type { ParsedEvent } from "#/lib/domain/restore/parse-posts.ts";
import type { PostedFinding } from "#/lib/domain/restore/read-review.ts";

const { status: _status, ...INITIAL_PROGRESS } = INITIAL_FINDING_PROGRESS;

/** Stores `postedFindings` under the numbers that GitHub shows. `iterationId` is the iteration that records the import. */
export async function importFindings(
  tx: Tx,
  { history, pull }: PullState,
  postedFindings: PostedFinding[],
  iterationId: number,
): Promise<void> {
  // An iteration that resumed after the restore can have given one of these numbers to a different finding.
  const divergentIterationIds = history.findings
    .filter((storedFinding) =>
      postedFindings.some(
        ({ number, title }) =>
          number === storedFinding.number &&
          sanitizeInlineMarkdown(title) !== sanitizeInlineMarkdown(toFindingContent(storedFinding).title),
      ),
    )
    .map(({ raisedIn }) => raisedIn);
  const postedNumbers = listSentReviews(history).flatMap(({ reviewMetadata }) => reviewMetadata.findings);
  const discardedIds = await discardIterationFindings(tx, divergentIterationIds, postedNumbers);

  for (const { locatedAt, ...finding } of postedFindings) {
    const { number, severity, location } = finding;
    const storedFinding = history.findings.find(
      (candidate) => candidate.number === number && !discardedIds.includes(candidate.id),
    );
    if (storedFinding) {
      if (!isFindingStatus(storedFinding.status))
        await updateFindings(tx, [storedFinding.id], { status: "open", severity });
      if (isWithheld(storedFinding)) await updateFindings(tx, [storedFinding.id], { holdStatus: "released" });
      continue;
    }
    await insertFindingIfAbsent(tx, {
      pullId: pull.id,
      number,
      raisedIn: iterationId,
      judgedIn: iterationId,
      original: toFinding(finding),
      status: "open",
      severity,
      progress: INITIAL_PROGRESS,
      locatedAt,
      location,
    });
  }
}

/** Applies `event` to `finding`, and returns the ids of the finding's events, all of which now count as posted. */
export async function importEvent(
  tx: Tx,
  { history }: PullState,
  finding: TrackedFinding,
  { actor, ...event }: ParsedEvent,
  iterationId: number,
): Promise<number[]> {
  const eventIds = finding.events.map(({ id }) => id);
  const lastEvent = finding.events.at(-1);
  const isStored =
    lastEvent?.kind === event.kind &&
    listSentReviews(history).every(({ reviewMetadata }) => !reviewMetadata.events.includes(lastEvent.id));
  if (isStored) return eventIds;

  const isContested = event.kind === "contested";
  await updateFindings(tx, [finding.id], {
    status: toFindingStatus(event),
    severity: event.severity ?? finding.severity,
    progress: { ...finding.progress, contested: isContested ? "its thread has the dispute" : null },
  });
  const actorFields = actor ? { actor } : { actor: "recheck", iterationId };
  return [
    ...eventIds,
    ...(await insertFindingEvents(tx, [{ ...event, ...actorFields, findingId: finding.id }])),
  ];
}

function toFindingStatus({ kind }: Pick<ParsedEvent, "kind">): TrackedFinding["status"] {
  const closingStatuses = ["fixed", "withdrawn", "deferred", "conceded", "dismissed"] as const;
  return closingStatuses.find((status) => status === kind) ?? "open";
}

function toFinding(postedFinding: Omit<PostedFinding, "locatedAt">): Finding {
  return {
    ...postedFinding,
    suggestion: null,
    sources: [],
    critique: null,
    ruling: null,
    disposition: "kept",
    mergedInto: null,
    remarks: [
      "Imported from its post on GitHub. The critic's opinion and the judge's ruling were not posted.",
    ],
    committable: false,
  };
}
