import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import type { IterationTriggers } from "#/lib/domain/records/iteration.ts";
import { isFeedback } from "#/lib/domain/respond/pending-feedback.ts";
import { listPendingComments, listPendingResolutions } from "./parsed-comments.ts";
import { isAuthorTrusted, isWriter, type PullState } from "./pull-state.ts";
import type { GitHubActor } from "./snapshot.ts";

export type PendingMessage = IterationTriggers["messages"][number];

const MAX_MESSAGE_CHARACTERS = 6_000;

/** Limits the cost that an untrusted user or an auto-replying bot can cause. */
const MAX_REPLY_ITERATIONS_PER_HEAD = 3;

/** Returns the replies, questions and thread resolutions in `pullState` that no complete iteration has processed. */
export function listPendingMessages(pullState: PullState): PendingMessage[] {
  const toSenderFields = (actor: GitHubActor): Pick<PendingMessage, "author" | "fromWriter"> => ({
    author: actor.login,
    fromWriter: isWriter(pullState, actor),
  });
  const canReplyToFinding = (actor: GitHubActor): boolean =>
    isWriter(pullState, actor) || actor.isBot || actor.login === pullState.snapshot.author.login;

  const commentMessages = listPendingComments(pullState)
    .filter((parsedComment) => parsedComment.isMessage && !isFeedback(parsedComment, pullState))
    .filter(({ comment, finding }) =>
      finding?.status === "open" ? canReplyToFinding(comment.author) : isWriter(pullState, comment.author),
    )
    .map(({ key, comment, origin, finding, commands }) => {
      const isOpen = finding?.status === "open";
      const threadPrefix =
        finding && !isOpen
          ? `(In the thread of ${formatFindingId(finding.number)}, which is ${finding.status}.) `
          : "";
      return {
        key,
        ...toSenderFields(comment.author),
        body: threadPrefix + comment.body.slice(0, MAX_MESSAGE_CHARACTERS),
        finding: isOpen ? finding.number : null,
        origin: commands.length > 0 ? origin : null,
      };
    });
  const resolutionMessages = listPendingResolutions(pullState)
    .filter(({ resolvedBy }) => canReplyToFinding(resolvedBy))
    .map(({ key, finding, resolvedBy }) => ({
      key,
      ...toSenderFields(resolvedBy),
      body: "",
      finding: finding.number,
      origin: null,
    }));
  return [...commentMessages, ...resolutionMessages];
}

/**
 * Whether a message from `author` can trigger an iteration. Otherwise the message is still included in the next
 * iteration.
 */
export function isWithinReplyLimit({ author, fromWriter }: PendingMessage, pullState: PullState): boolean {
  const { snapshot, history } = pullState;
  if (
    fromWriter ||
    (author === snapshot.author.login && !snapshot.author.isBot && isAuthorTrusted(pullState))
  )
    return true;
  const replyIterations = history.iterations.filter(
    ({ head, status, triggers }) =>
      head === snapshot.head &&
      status !== "queued" &&
      triggers.trigger === "reply" &&
      triggers.messages.every((message) => !message.fromWriter),
  );
  return replyIterations.length < MAX_REPLY_ITERATIONS_PER_HEAD;
}
