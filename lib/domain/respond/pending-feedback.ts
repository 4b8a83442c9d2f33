import { toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import { omitWithheld } from "#/lib/domain/findings/hold.ts";
import { UNREFUTED_STATUSES } from "#/lib/domain/findings/validate-action.ts";
import { listFailedChecks } from "#/lib/domain/pull/ci-failures.ts";
import { findFindingThread } from "#/lib/domain/pull/markers.ts";
import { listUnprocessedComments, type ParsedComment } from "#/lib/domain/pull/parsed-comments.ts";
import { isWriter, type PullState } from "#/lib/domain/pull/pull-state.ts";
import type { PullComment, ReviewThread } from "#/lib/domain/pull/snapshot.ts";
import type { ActionRow } from "#/lib/domain/records/pull.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type { FeedbackItem } from "./feedback.ts";
import { isFixCommandEnabled, isOwnPull, isRespondEnabled } from "./ownership.ts";
import { listAnsweredKeys, listRespondResults, type RespondResult } from "./responses.ts";
import { extractSuggestionBlock } from "./suggestion-block.ts";

const MAX_BODY_CHARACTERS = 12_000;
const MAX_EARLIER_COMMENTS = 8;

/** Returns the feedback items in `pullState` for the next respond iteration, oldest first. */
export function listPendingFeedback(pullState: PullState): FeedbackItem[] {
  if (!isFixCommandEnabled(pullState)) return [];
  const respondResults = listRespondResults(pullState);
  const answeredKeys = new Set(listAnsweredKeys(pullState));
  return [
    ...listUnprocessedComments(pullState)
      .filter((parsedComment) => isFeedback(parsedComment, pullState))
      .map((parsedComment) => buildCommentFeedback(parsedComment, respondResults)),
    ...pullState.history.acts
      .filter(({ kind }) => kind === "fix")
      .flatMap((act) => buildFixCommandFeedback(act, pullState)),
    ...(isRespondEnabled(pullState) ? buildCiFailureFeedback(pullState, respondResults) : []),
  ].filter(({ key }) => !answeredKeys.has(key));
}

/**
 * Whether `comment` is a writer's comment on Tribunal's own pull request, other than a command or a reply to an open
 * finding.
 */
export function isFeedback(
  { key, comment, thread, finding, commands }: ParsedComment,
  pullState: PullState,
): boolean {
  if (!isRespondEnabled(pullState) || !isOwnPull(pullState) || !isWriter(pullState, comment.author))
    return false;
  if (finding?.status === "open" || commands.some(({ name }) => name !== "question")) return false;
  if (commands.length > 0) return true;
  if (pullState.pull.skippedCommentKeys.includes(key)) return false;

  const pullAuthorLogin = pullState.snapshot.author.login;
  if (finding || comment.author.login === pullAuthorLogin || thread?.isResolved || comment.body.trim() === "")
    return false;
  const mentionedLogin = /^\s*@([\w-]+)/.exec(comment.body)?.[1];
  if (mentionedLogin) return mentionedLogin.toLowerCase() === pullAuthorLogin.toLowerCase();
  const previousComment = thread?.comments[thread.comments.indexOf(comment) - 1];
  return (
    !previousComment ||
    previousComment.isAuthoredByApp ||
    previousComment.author.login === comment.author.login
  );
}

function buildCommentFeedback(
  { key, comment, thread }: ParsedComment,
  respondResults: RespondResult[],
): FeedbackItem {
  const author = comment.author.login;
  const isSameDispute = (feedbackItem: FeedbackItem): boolean =>
    thread
      ? feedbackItem.threadId === thread.id
      : feedbackItem.threadId === null && feedbackItem.author === author;
  const disputedItemsByIteration = respondResults.map(({ itemResults }) =>
    itemResults.filter(
      ({ feedbackItem, answer }) => answer?.action === "DISCUSS" && isSameDispute(feedbackItem),
    ),
  );
  const disputeComments = disputedItemsByIteration.flat().flatMap(({ feedbackItem, answer }) => [
    { author, body: feedbackItem.body },
    { author: "Tribunal", body: answer?.reply ?? "" },
  ]);
  return {
    key,
    kind: "comment",
    author,
    ...extractCommentContent(comment),
    url: comment.url,
    ...getThreadContext(thread, comment),
    ...(!thread && { earlier: disputeComments.slice(-MAX_EARLIER_COMMENTS) }),
    disagreements: disputedItemsByIteration.filter((disputedItems) => disputedItems.length > 0).length,
  };
}

function buildFixCommandFeedback(
  { id, actor, origin, findings }: ActionRow,
  { snapshot, history, pull }: PullState,
): FeedbackItem[] {
  const commonFields = {
    kind: "order",
    author: actor,
    url: origin?.url ?? snapshot.url,
    disagreements: 0,
  } as const;
  if (findings.length === 0) {
    const thread = snapshot.threads.find(({ comments }) => comments[0]?.id === origin?.inThreadOf);
    const [firstComment] = thread?.comments ?? [];
    return thread && firstComment
      ? [
          {
            ...commonFields,
            key: `fix:${id}`,
            ...extractCommentContent(firstComment),
            ...getThreadContext(thread, null),
          },
        ]
      : [];
  }
  const commandComments = [...snapshot.comments, ...snapshot.reviews].filter(
    ({ nodeId }) => nodeId === origin?.nodeId,
  );
  return omitWithheld(history.findings)
    .filter(({ number, status }) => findings.includes(number) && UNREFUTED_STATUSES.includes(status))
    .map((finding) => {
      const thread = findFindingThread(snapshot, pull.nonce, finding.number) ?? null;
      const location = finding.locatedAt === snapshot.head ? finding.location : null;
      return {
        ...commonFields,
        key: `fix:${id}:${finding.number}`,
        body: describeFinding(finding),
        suggestion: null,
        location,
        threadId: thread?.id ?? null,
        earlier: toEarlierComments([...(thread?.comments ?? []), ...commandComments]),
      };
    });
}

/**
 * Returns at most one feedback item, and only if one of `respondResults` pushed the head and that commit was not itself
 * a CI fix.
 */
function buildCiFailureFeedback(pullState: PullState, respondResults: RespondResult[]): FeedbackItem[] {
  const { snapshot } = pullState;
  const headRespondResult = findHeadRespondResult(pullState, respondResults);
  const failedChecks = listFailedChecks(snapshot);
  if (!headRespondResult || isCiFix(headRespondResult) || failedChecks.length === 0) return [];
  const failureDetailsText = failedChecks.map(({ name, details }) => `${name}:\n${details}`).join("\n\n");
  const body =
    `CI fails on the commit that we just pushed. Repair it if our commit is the cause.\n\n${failureDetailsText}`.slice(
      0,
      MAX_BODY_CHARACTERS,
    );
  return [
    {
      key: `ci:${snapshot.head}`,
      kind: "ci",
      author: "CI",
      body,
      suggestion: null,
      url: `${snapshot.url}/checks`,
      ...getThreadContext(null, null),
      disagreements: 0,
    },
  ];
}

export function findHeadRespondResult(
  { snapshot }: PullState,
  respondResults: RespondResult[],
): RespondResult | undefined {
  return respondResults.find(
    ({ pushStatus }) => pushStatus.kind === "pushed" && pushStatus.shas.at(-1) === snapshot.head,
  );
}

export function isCiFix({ itemResults }: RespondResult): boolean {
  return itemResults.some(({ feedbackItem }) => feedbackItem.kind === "ci");
}

function getThreadContext(
  thread: ReviewThread | null,
  endComment: PullComment | null,
): Pick<FeedbackItem, "location" | "threadId" | "earlier"> {
  if (!thread) return { location: null, threadId: null, earlier: [] };
  const { id, path, side, line, startLine, comments } = thread;
  return {
    location: { path, side, start: line === null ? 0 : (startLine ?? line), end: line ?? 0 },
    threadId: id,
    earlier: toEarlierComments(comments.slice(0, endComment ? comments.indexOf(endComment) : undefined)),
  };
}

function toEarlierComments(comments: PullComment[]): FeedbackItem["earlier"] {
  return comments
    .slice(-MAX_EARLIER_COMMENTS)
    .map(({ author, body }) => ({ author: author.login, body: body.slice(0, 2_000) }));
}

function extractCommentContent({ body }: PullComment): Pick<FeedbackItem, "body" | "suggestion"> {
  return { body: body.slice(0, MAX_BODY_CHARACTERS), suggestion: extractSuggestionBlock(body) };
}

function describeFinding(finding: TrackedFinding): string {
  const { number, location, title, claim, evidence, fix, suggestion } = toFindingContent(finding);
  return [`Fix ${formatFindingId(number)} in ${location.path}: ${title}`, claim, evidence, fix, suggestion]
    .filter(Boolean)
    .join("\n\n");
}
