import { sanitizeMarkdown } from "#/lib/domain/markdown/markdown.ts";
import { addMarker, findFindingThread } from "#/lib/domain/pull/markers.ts";
import { isWithinReplyLimit, listPendingMessages } from "#/lib/domain/pull/messages.ts";
import { listPendingComments, listReviewRequests } from "#/lib/domain/pull/parsed-comments.ts";
import { findActivePause, type PullState } from "#/lib/domain/pull/pull-state.ts";
import { isActive, isFinished } from "#/lib/domain/pull/review-status.ts";
import { canDiscloseWithheldFinding } from "#/lib/domain/pull/withheld.ts";
import type { CommentOrigin } from "#/lib/domain/records/pull.ts";
import { describeFailures } from "#/lib/domain/report/finding-text.ts";
import { isSilent } from "#/lib/domain/respond/action.ts";
import { isFeedback, listPendingFeedback } from "#/lib/domain/respond/pending-feedback.ts";
import { listRespondResults } from "#/lib/domain/respond/responses.ts";
import { buildThreadKey, type DesiredWrite, findEffect, getPostedFindingNumbers } from "./desired-write.ts";

const WITHHELD_ANSWER_TEXT =
  "My answer could describe a finding that is held or was rejected. It is posted if a writer approves that finding.";

export function computeReactionWrites(pullState: PullState): DesiredWrite[] {
  const { comments: issueComments, reviews, threads } = pullState.snapshot;
  const acknowledgedItems = listRespondResults(pullState).flatMap(({ itemResults }) =>
    itemResults.filter(({ answer }) => answer?.action === "ACKNOWLEDGE" && isSilent(answer)),
  );
  const acknowledgedComments = [...issueComments, ...reviews, ...threads.flatMap((thread) => thread.comments)]
    .filter(({ url }) => acknowledgedItems.some(({ feedbackItem }) => feedbackItem.url === url))
    .map((origin) => ({ origin }));
  const acceptedActs = pullState.history.acts.filter(({ kind }) => kind !== "refused");
  const feedbackComments = listPendingComments(pullState).filter((parsedComment) =>
    isFeedback(parsedComment, pullState),
  );
  const subjectIds = [
    ...acceptedActs,
    ...listPendingMessages(pullState),
    ...feedbackComments,
    ...acknowledgedComments,
  ].flatMap(({ origin }) => origin?.nodeId ?? []);
  return [...new Set(subjectIds)].map((subjectId) => ({
    key: `react:${subjectId}`,
    write: { kind: "react", subjectId },
  }));
}

/** Returns command responses, answers to questions, and notices of a failure, the reply limit or a pause. */
export function computeCommentWrites(pullState: PullState): DesiredWrite[] {
  const { history, pull, snapshot } = pullState;
  const buildCommentWrite = (key: string, origin: CommentOrigin | null, text: string): DesiredWrite => {
    const threadCommentId = origin?.inThreadOf ?? null;
    const body =
      origin && threadCommentId === null
        ? `<sub>In answer to [this comment](${origin.url})</sub>\n\n${text}`
        : text;
    return {
      key,
      write: { kind: "comment", inThreadOf: threadCommentId, body: addMarker(pull.nonce, key, body) },
    };
  };

  const commandResponseWrites = history.acts.flatMap(({ id, origin, response }) =>
    response ? buildCommentWrite(`response:${id}`, origin, response) : [],
  );
  const answerWrites = history.iterations
    .filter(({ status, policy }) => status === "complete" && policy.mode !== "observe")
    .flatMap((iteration) =>
      (iteration.outcome?.answers ?? []).flatMap(({ key, answer }) => {
        const origin = iteration.triggers.messages.find((message) => message.key === key)?.origin ?? null;
        if (!answer || findEffect(history, `answer:${key}`)?.status === "sent") return [];
        return canDiscloseWithheldFinding(history, iteration, answer)
          ? buildCommentWrite(`answer-withheld:${key}`, origin, WITHHELD_ANSWER_TEXT)
          : buildCommentWrite(`answer:${key}`, origin, sanitizeMarkdown(answer));
      }),
    );
  const failureNoticeWrites = history.iterations
    .filter(
      ({ status, triggers, policy }) =>
        status === "incomplete" &&
        triggers.trigger !== "change" &&
        triggers.messages.length > 0 &&
        policy.mode !== "observe",
    )
    .map(({ number, outcome }) => {
      const failureText = describeFailures(outcome?.failures ?? []).join(" ");
      return buildCommentWrite(
        `unanswered:${number}`,
        null,
        `I could not weigh the latest replies. ${failureText} \`@${pullState.appSlug} review\` tries again.`,
      );
    });
  const pause = findActivePause(history);
  const hasPendingRequests =
    listPendingMessages(pullState).some(({ origin }) => origin) ||
    listPendingFeedback(pullState).some(({ kind }) => kind === "order");
  const pausedText = `I am paused here, and will get to this after \`@${pullState.appSlug} resume\`.`;
  const isReplyLimitReached =
    !history.iterations.some(isActive) &&
    listPendingMessages(pullState).some((message) => !isWithinReplyLimit(message, pullState));
  const replyLimitText =
    "I have answered three rounds of replies on this commit. I will read the rest when someone with write access replies or asks for a review.";
  return [
    ...commandResponseWrites,
    ...answerWrites,
    ...failureNoticeWrites,
    ...(isReplyLimitReached ? [buildCommentWrite(`allowance:${snapshot.head}`, null, replyLimitText)] : []),
    ...(pause && hasPendingRequests ? [buildCommentWrite(`paused:${pause.id}`, null, pausedText)] : []),
  ];
}

/** Returns one write per status change, so a thread that a user toggles afterwards is not toggled again. */
export function computeThreadResolutionWrites({ snapshot, history, pull }: PullState): DesiredWrite[] {
  const postedFindingNumbers = getPostedFindingNumbers(history);
  return history.findings.flatMap(({ number, status, events }): DesiredWrite[] => {
    const thread = findFindingThread(snapshot, pull.nonce, number);
    const statusEvent = events.findLast(({ kind }) => kind === (status === "open" ? "reopened" : status));
    const shouldResolve = status !== "open";
    // A reopen is sent even if the thread is open, because `listPendingResolutions` ignores resolutions until then.
    if (!thread || !statusEvent || !postedFindingNumbers.has(number) || (shouldResolve && thread.isResolved))
      return [];
    return [
      {
        key: buildThreadKey(statusEvent.id),
        write: { kind: "resolve-thread", threadId: thread.id, resolved: shouldResolve },
      },
    ];
  });
}

/** Returns the writes that remove each handled label or review request in `pullState`, so that it can be used again. */
export function computeClearRequestWrites(pullState: PullState): DesiredWrite[] {
  const { acts, iterations } = pullState.history;
  const handledRequestIds = new Set(
    iterations.filter(isFinished).flatMap(({ triggers }) => triggers.requests),
  );
  return listReviewRequests(pullState)
    .filter(({ key }) => acts.some(({ id, source }) => source === key && handledRequestIds.has(id)))
    .map(({ key, kind, name }) => ({
      key: `clear:${key}`,
      write: { kind: "clear-request", request: { kind, name } },
    }));
}
