import type { CodeLocation, FileChange } from "#/lib/domain/diff/change.ts";
import type { PullMessage } from "#/lib/domain/pull/pull-metadata.ts";
import type { FindingEventRow, FindingRow } from "#/lib/domain/records/finding.ts";
import { type Citation, containsFindingId, type Finding } from "./finding.ts";
import type { FixState } from "./lifecycle.ts";
import { advanceFindingProgress, INITIAL_FINDING_PROGRESS, type Recheck } from "./lifecycle.ts";
import { MIN_QUOTE_LENGTH, stripWhitespace } from "./quote.ts";
import { compareSeverity, getHigherSeverity, sortBySeverity } from "./severity.ts";

export type FindingEvent = Pick<FindingEventRow, "iterationId" | "actor" | "kind" | "text" | "severity">;

/** The fields that tracking a finding across iterations needs, without database ids. */
export type FindingHistory = Pick<
  FindingRow,
  | "number"
  | "original"
  | "status"
  | "severity"
  | "progress"
  | "location"
  | "locatedAt"
  | "raisedIn"
  | "judgedIn"
> & { events: FindingEvent[] };

export type FindingRevision = Pick<FindingRow, "status" | "severity" | "progress" | "location"> & {
  /** Whether the panel's assessment is current for the code at this head. */
  isJudged: boolean;
  event: Pick<FindingEventRow, "actor" | "kind" | "text"> | null;
};

export type RevisionInputs = {
  rechecks: Recheck[];
  findings: Finding[];
  messages: PullMessage[];
  author: string | null;
};

/** Computes the state of an earlier iteration's `finding` after the current iteration. */
export function reviseFinding(
  finding: FindingHistory,
  trackedLocation: TrackedLocation,
  inputs: RevisionInputs,
): FindingRevision {
  const { number, status, severity, progress } = finding;
  const relocatedRevision: FindingRevision = {
    status,
    severity,
    location: trackedLocation.location,
    progress: { ...progress, attempted: progress.attempted || trackedLocation.isTouched },
    isJudged: !trackedLocation.hasCodeChanged,
    event: null,
  };
  // A user may have dismissed the finding during the iteration.
  const recheck = inputs.rechecks.find((candidate) => candidate.number === number);
  let recheckedRevision = relocatedRevision;
  if (status === "open" && recheck)
    recheckedRevision = applyRecheck(relocatedRevision, recheck, trackedLocation, inputs);
  if (status === "fixed" || status === "withdrawn")
    recheckedRevision = verifyFix(relocatedRevision, recheck, trackedLocation);
  const [duplicate] = sortBySeverity(inputs.findings.filter(({ mergedInto }) => mergedInto === number));
  return duplicate ? applyDuplicate(recheckedRevision, duplicate, finding) : recheckedRevision;
}

/**
 * Reopens `revision` if `fixState` is `reverted`, or if `recheck` does not confirm the fix with a verified citation.
 */
function verifyFix(
  revision: FindingRevision,
  recheck: Recheck | undefined,
  { fixState }: TrackedLocation,
): FindingRevision {
  const isConfirmed = recheck?.verified && (recheck.status === "fixed" || recheck.status === "withdrawn");
  if (fixState !== "reverted" && (!recheck || isConfirmed)) return revision;
  const { status, ...progress } = INITIAL_FINDING_PROGRESS;
  const reason =
    fixState === "reverted"
      ? "The branch is back at code in which this finding was open."
      : (recheck?.status === "open" && recheck.reply) ||
        (revision.status === "fixed"
          ? "The code that fixed this finding has changed."
          : "The code has changed since this finding was withdrawn.");
  return {
    ...revision,
    status,
    progress,
    location: recheck?.movedTo ?? revision.location,
    isJudged: true,
    event: { actor: "recheck", kind: "reopened", text: reason },
  };
}

function applyRecheck(
  revision: FindingRevision,
  recheck: Recheck,
  { hasCodeChanged, isTouched, pushedDiff }: TrackedLocation,
  { messages, author }: RevisionInputs,
): FindingRevision {
  const relevantMessages = messages.filter(({ finding }) => finding === recheck.number || finding === null);
  const textMessages = relevantMessages.filter(({ body }) => body !== "");
  // A concession closes a finding, so a dispute counts only if a message explicitly refers to this finding.
  const isExplicit =
    revision.severity === "P0" ||
    textMessages.some(({ finding, body }) => finding !== null || containsFindingId(body, recheck.number));
  const responseKind = recheck.stance === "disputes" && !isExplicit ? "answers" : recheck.stance;
  const transition = advanceFindingProgress(
    { ...revision.progress, status: "open" },
    { ...recheck, stance: responseKind },
    {
      severity: revision.severity,
      hasCodeChanged,
      isTouched,
      isNewCodeQuoted: recheck.citations.some((citation) => isQuoteInDiff(pushedDiff, citation)),
      hasAuthorReply: textMessages.some((message) => message.author === author),
      hasAnyReply: textMessages.length > 0,
      hasWriterReply: textMessages.some(({ fromWriter }) => fromWriter),
    },
  );
  const { status, ...progress } = transition.progress;

  // Avoids a "still open" reply on every push, or to a user who has just promised a fix.
  const isReplyRequested =
    relevantMessages.some(({ finding }) => finding !== null) ||
    (textMessages.length > 0 && responseKind !== "none");
  const needsReply =
    isTouched ||
    textMessages.length < relevantMessages.length ||
    (isReplyRequested && transition.reply !== "");
  const isNewlyContested = progress.contested !== null && revision.progress.contested === null;
  const kind = status !== "open" ? status : isNewlyContested ? "contested" : needsReply ? "upheld" : null;
  return {
    ...revision,
    status,
    progress,
    location: (status === "open" && recheck.movedTo) || revision.location,
    isJudged: true,
    event: kind && { actor: "recheck", kind, text: transition.reply },
  };
}

function isQuoteInDiff(pushedDiff: FileChange[], { path, side, quote }: Citation): boolean {
  const strippedQuote = stripWhitespace(quote);
  const lines = pushedDiff.find((file) => file.path === path)?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  return lines
    .filter(({ kind }) => kind === (side === "head" ? "added" : "removed"))
    .map(({ text }) => stripWhitespace(text))
    .some(
      (text) =>
        text.length >= MIN_QUOTE_LENGTH && (text.includes(strippedQuote) || strippedQuote.includes(text)),
    );
}

/**
 * Applies `duplicate`, which the reviewers raised again in new code, to `revision`. Reopens a fixed finding, but no
 * other closed finding. A severity that a user set is retained.
 */
function applyDuplicate(
  revision: FindingRevision,
  duplicate: Finding,
  previousFinding: FindingHistory,
): FindingRevision {
  if (revision.status !== "open" && revision.status !== "fixed") return revision;
  const isRegraded = previousFinding.events.some(({ kind }) => kind === "regraded");
  const severity = isRegraded ? revision.severity : getHigherSeverity(revision.severity, duplicate.severity);
  const isMoreSevere = compareSeverity(severity, previousFinding.severity) < 0;
  if (revision.status === "open" && !isMoreSevere) return revision;

  const kind = previousFinding.status === "fixed" ? "reopened" : isMoreSevere ? "raised" : "upheld";
  const event = { actor: "judge", kind, text: duplicate.claim } as const;
  // Earlier replies and fix attempts do not count for a finding that is reopened or has a higher severity.
  const { status, ...initialProgress } = INITIAL_FINDING_PROGRESS;
  const progress = kind === "upheld" ? revision.progress : initialProgress;
  return { status, severity, progress, location: duplicate.location, isJudged: true, event };
}

/** An earlier finding's location at this head, and the code changes since the panel last judged it. */
export type TrackedLocation = {
  location: CodeLocation;
  isTouched: boolean;
  hasCodeChanged: boolean;
  /** The diff since that head, or the whole change if that head is unavailable. */
  pushedDiff: FileChange[];
  fixState: FixState;
};
