import { renderBodyFinding, renderFindingComment } from "#/lib/domain/comments/finding.ts";
import { renderHeadline } from "#/lib/domain/comments/headline.ts";
import { describeReadFiles, renderSummary } from "#/lib/domain/comments/summary.ts";
import { renderFindingEvent, toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import { truncateWithNotice } from "#/lib/domain/desired-state/truncate.ts";
import { findCommentAnchor } from "#/lib/domain/diff/anchor.ts";
import type { FileChange } from "#/lib/domain/diff/change.ts";
import { formatFindingId, isFindingStatus } from "#/lib/domain/findings/finding.ts";
import { sortBySeverity } from "#/lib/domain/findings/severity.ts";
import { formatBulletList, joinBlocks } from "#/lib/domain/markdown/markdown.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { addMarker, buildFindingKey, findFindingThread, hasMarker } from "#/lib/domain/pull/markers.ts";
import type { PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { ReviewWrite, SelfContainedWrite } from "#/lib/domain/pull/write.ts";
import { describeFailures, type FindingContent } from "#/lib/domain/report/finding-text.ts";
import type { ReviewReport } from "#/lib/domain/report/report.ts";
import type { ActionFinding, ActionState } from "./state.ts";
import { MARKER_NONCE, REVIEW_KEY, renderStateMarker } from "./state-marker.ts";

/** The result of one run. `files` is the whole change, and `isFailing` is true if findings fail the job. */
export type ActionResult = Pick<ReviewReport, "scope" | "failures" | "notices"> & {
  head: string;
  state: ActionState;
  files: FileChange[];
  policy: Pick<Policy, "inline_p2" | "max_inline_comments">;
  isFailing: boolean;
  signingKey: string;
  runUrl: string;
};

export function listOpenFindings({ findings }: ActionState): ActionFinding[] {
  return sortBySeverity(findings.filter(({ status }) => status === "open"));
}

export function getFindingContent(finding: ActionFinding): FindingContent {
  return toFindingContent({ ...finding, textEdits: null });
}

/**
 * Returns a COMMENT review of the unposted findings in `actionResult` and the next state, or null if none is unposted.
 */
export function buildReview(
  actionResult: ActionResult,
  { hasInlineComments }: { hasInlineComments: boolean },
): { write: ReviewWrite; state: ActionState } | null {
  const { head, policy, files, runUrl } = actionResult;
  const newFindings = listOpenFindings(actionResult.state).filter(
    (finding) => !finding.isPosted && !isOptional(finding, actionResult),
  );
  if (newFindings.length === 0) return null;
  const comments = newFindings
    .flatMap((finding) => {
      const anchor =
        hasInlineComments && finding.locatedAt === head && findCommentAnchor(files, finding.location);
      return anchor ? { finding, anchor } : [];
    })
    .slice(0, policy.max_inline_comments);
  const bodyFindings = newFindings.filter((finding) =>
    comments.every((comment) => comment.finding !== finding),
  );
  const state = {
    ...actionResult.state,
    findings: actionResult.state.findings.map((finding) =>
      newFindings.includes(finding) ? { ...finding, isPosted: true } : finding,
    ),
  };
  const body = joinBlocks([
    renderStatusLine(actionResult),
    ...bodyFindings.map((finding) => renderBodyFinding(getFindingContent(finding))),
  ]);
  const write: ReviewWrite = {
    kind: "review",
    head,
    event: "COMMENT",
    body: truncateWithNotice(renderStateMarker(REVIEW_KEY, state, actionResult.signingKey), body, runUrl),
    comments: comments.map(({ finding, anchor }) => {
      const marker = addMarker(MARKER_NONCE, buildFindingKey(finding.number), "");
      const text = renderFindingComment(getFindingContent(finding), {
        isCommittable: finding.original.committable && finding.raisedIn === state.iterations.at(-1)?.id,
        commands: null,
        note: renderDismissalHint(finding),
      });
      return { anchor, body: truncateWithNotice(marker, text, runUrl) };
    }),
    replies: [],
  };
  return { write, state };
}

/**
 * Returns a reply for each finding whose thread in `pull` lacks its last event, so a rerun completes a failed
 * publication.
 */
export function listMissingReplies(
  { state, runUrl }: ActionResult,
  pull: PullSnapshot,
): SelfContainedWrite[] {
  return state.findings.flatMap(({ number, events }) => {
    const event = events.at(-1);
    const markerKey = `event:${number}:${events.length}`;
    const [rootComment, ...replies] = findFindingThread(pull, MARKER_NONCE, number)?.comments ?? [];
    if (!event || !rootComment || replies.some((reply) => hasMarker(reply, MARKER_NONCE, markerKey)))
      return [];
    const body = truncateWithNotice(
      addMarker(MARKER_NONCE, markerKey, ""),
      renderFindingEvent(event),
      runUrl,
    );
    return { kind: "comment", body, inThreadOf: rootComment.id };
  });
}

/** The summary's text, without a marker. `pull` supplies the links to the threads. */
export function renderActionSummary(actionResult: ActionResult, pull: PullSnapshot): string {
  const { state, scope, failures, notices } = actionResult;
  const toLinkedFinding = (finding: ActionFinding): FindingContent & { url?: string } => ({
    ...getFindingContent(finding),
    url: findFindingThread(pull, MARKER_NONCE, finding.number)?.comments[0]?.url,
  });
  const openFindings = listOpenFindings(state);
  return renderSummary({
    status: joinBlocks([renderStatusLine(actionResult), formatBulletList(describeFailures(failures))]),
    notices,
    findings: openFindings.filter((finding) => !isOptional(finding, actionResult)).map(toLinkedFinding),
    optionalFindings: openFindings
      .filter((finding) => isOptional(finding, actionResult))
      .map(getFindingContent),
    closedFindings: state.findings.flatMap((finding) => {
      const event = isFindingStatus(finding.status) && finding.status !== "open" && finding.events.at(-1);
      return event ? { ...toLinkedFinding(finding), resolution: renderFindingEvent(event, "inline") } : [];
    }),
    followUpNotes: state.findings.filter(({ status }) => status === "noted").map(getFindingContent),
    sections: [openFindings[0] ? renderDismissalHint(openFindings[0]) : null],
    walkthroughs: state.walkthroughs,
    positives: state.positives,
    scope,
    commands: null,
    footerItems: [failures.length === 0 && describeReadFiles(scope.files)],
  });
}

function isOptional({ severity, isPosted }: ActionFinding, { policy }: ActionResult): boolean {
  return severity === "P2" && !policy.inline_p2 && !isPosted;
}

function renderDismissalHint({ number }: ActionFinding): string {
  return `To dismiss, comment \`/tribunal dismiss ${formatFindingId(number)} REASON\` and re-run the job.`;
}

function renderStatusLine({ head, state, scope, failures, isFailing }: ActionResult): string {
  const completeStatus = scope.files.some(({ read }) => read) ? "complete" : "unread";
  return renderHeadline({
    head,
    decision: isFailing ? "REQUEST_CHANGES" : "COMMENT",
    status: failures.length > 0 ? "incomplete" : completeStatus,
    findings: listOpenFindings(state),
  });
}
