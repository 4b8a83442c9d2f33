import { type CommentCommand, parseCommands } from "#/lib/domain/commands/parse.ts";
import { buildThreadKey, findEffect } from "#/lib/domain/desired-state/desired-write.ts";
import type { CommentOrigin } from "#/lib/domain/records/pull.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import { listAnsweredKeys } from "#/lib/domain/respond/responses.ts";
import { isAnsweredByImport } from "./imported.ts";
import { findFindingThread } from "./markers.ts";
import { isActorListed, type PullState } from "./pull-state.ts";
import type { GitHubActor, PullComment, PullSnapshot, ReviewThread } from "./snapshot.ts";

/** A comment that the App did not write, with its parsed commands. */
export type ParsedComment = {
  key: string;
  comment: PullComment;
  origin: CommentOrigin;
  thread: ReviewThread | null;
  /** The finding whose thread contains the comment. */
  finding: TrackedFinding | null;
  commands: CommentCommand[];
  /** Whether `commands` have been executed or rejected. */
  areCommandsHandled: boolean;
  /** Whether the comment contains a reply or a question for the panel, possibly in addition to a command. */
  isMessage: boolean;
};

type PullStateWithoutPermissions = Omit<PullState, "permissions">;

/** The comment whose webhook connects a repository is created shortly before `connectedAt`. */
const CONNECTION_GRACE_MS = 10 * 60_000;

/** In a finding's thread, a comment with any other command does not count as a reply to the finding. */
const REPLY_COMPATIBLE_COMMANDS: CommentCommand["name"][] = ["question", "review", "full review"];

/** Returns the comments in `pullState` with an unexecuted command or an unprocessed message. */
export function listPendingComments(pullState: PullStateWithoutPermissions): ParsedComment[] {
  return listUnprocessedComments(pullState).filter(
    ({ isMessage, commands, areCommandsHandled }) =>
      isMessage || (commands.length > 0 && !areCommandsHandled),
  );
}

/** Returns the comments in `pullState` that no complete iteration has processed, oldest first. */
export function listUnprocessedComments(pullState: PullStateWithoutPermissions): ParsedComment[] {
  const { snapshot, history, pull, policy, appSlug } = pullState;
  const findingByThread = new Map(
    history.findings.map((finding) => [findFindingThread(snapshot, pull.nonce, finding.number), finding]),
  );
  const actKindByKey = new Map(history.acts.map(({ source, kind }) => [source.replace(/#\d+$/, ""), kind]));
  const processedKeys = new Set([...listProcessedKeys(pullState), ...listAnsweredKeys(pullState)]);

  const parseComment = (keyPrefix: string, comment: PullComment, thread?: ReviewThread): ParsedComment[] => {
    const { id, nodeId, url, author, isAuthoredByApp, body, createdAt } = comment;
    const key = `${keyPrefix}:${id}`;
    if (isAuthoredByApp || processedKeys.has(key) || !isRecent(createdAt, pullState)) return [];

    const finding = (thread && findingByThread.get(thread)) ?? null;
    // A bot that is not in `trusted_bots` can only reply to an open finding on its own pull request, within the limit
    // for non-writers.
    const isUnlistedBot = author.isBot && !isActorListed(policy.trusted_bots, author);
    if (isUnlistedBot && (author.login !== snapshot.author.login || finding?.status !== "open")) return [];
    const commands = isUnlistedBot ? [] : parseCommands(body, appSlug);
    const areCommandsHandled = actKindByKey.has(key);
    const needsResponse =
      finding?.status === "open"
        ? commands.length === 0 || commands.some(({ name }) => REPLY_COMPATIBLE_COMMANDS.includes(name))
        : commands.some(({ name }) => name === "question") && actKindByKey.get(key) !== "refused";
    const isAnswered = isAnsweredByImport(history, key);
    if (isAnswered && commands.every(({ name }) => name === "question")) return [];
    const isMessage = needsResponse && !isAnswered;
    const origin = { nodeId, url, inThreadOf: thread?.comments[0]?.id ?? null };
    return [
      { key, comment, origin, thread: thread ?? null, finding, commands, areCommandsHandled, isMessage },
    ];
  };

  return [
    ...snapshot.comments.flatMap((comment) => parseComment("comment", comment)),
    ...snapshot.reviews.flatMap((review) => parseComment("review", review)),
    ...snapshot.threads.flatMap((thread) =>
      thread.comments.flatMap((comment) => parseComment("reply", comment, thread)),
    ),
  ].toSorted((a, b) => a.comment.createdAt.getTime() - b.comment.createdAt.getTime());
}

/**
 * Returns the unprocessed thread resolutions in `pullState`. Resolving the thread of an open finding requests one
 * recheck each time that the finding is opened.
 */
export function listPendingResolutions(
  pullState: PullStateWithoutPermissions,
): { key: string; finding: TrackedFinding; resolvedBy: GitHubActor }[] {
  const { snapshot, history, pull } = pullState;
  const processedKeys = new Set(listProcessedKeys(pullState));
  return history.findings.flatMap((finding) => {
    const thread = findFindingThread(snapshot, pull.nonce, finding.number);
    const resolvedBy = thread?.isResolved ? thread.resolvedBy : null;
    const reopenEvents = finding.events.filter(({ kind }) => kind === "reopened");
    const key = `resolved:${finding.number}:${reopenEvents.length}`;
    // Until the reopen effect is sent, `isResolved` is a stale value from when the finding was fixed.
    const isStaleResolution = reopenEvents
      .slice(-1)
      .some(({ id }) => findEffect(history, buildThreadKey(id))?.status !== "sent");
    return finding.status === "open" &&
      resolvedBy &&
      !resolvedBy.isBot &&
      !isStaleResolution &&
      !processedKeys.has(key) &&
      !isAnsweredByImport(history, key)
      ? { key, finding, resolvedBy }
      : [];
  });
}

/** Returns the labels and review requests that request a review from Tribunal under `pullState.policy`. */
export function listReviewRequests(
  pullState: PullStateWithoutPermissions,
): (PullSnapshot["requests"][number] & { key: string })[] {
  const { request_label, request_users, request_teams } = pullState.policy;
  const teams = request_teams.map((team) => team.replace(/^.*\//, ""));
  const namesByRequestKind = { label: [request_label.toLowerCase()], user: request_users, team: teams };
  return pullState.snapshot.requests
    .filter(
      ({ kind, name, createdAt }) =>
        namesByRequestKind[kind].includes(name.toLowerCase()) && isRecent(createdAt, pullState),
    )
    .map((request) => ({ ...request, key: `event:${request.eventId}` }));
}

function listProcessedKeys({ history }: PullStateWithoutPermissions): string[] {
  return history.iterations
    .filter(({ status }) => status === "complete")
    .flatMap(({ triggers }) => triggers.messages.map(({ key }) => key));
}

function isRecent(time: Date, { connectedAt }: PullStateWithoutPermissions): boolean {
  return time.getTime() >= connectedAt.getTime() - CONNECTION_GRACE_MS;
}
