import type { NewAction } from "#/lib/domain/records/pull.ts";
import { toReplayedAct } from "#/lib/domain/restore/replay-act.ts";
import { listPendingComments, listReviewRequests } from "./parsed-comments.ts";
import { isWriter, type PullState } from "./pull-state.ts";
import { resolveCommand } from "./resolve-command.ts";

/**
 * Converts the new commands, review requests and approvals in `pullState` to action rows. Questions and replies produce
 * none.
 */
export function parseCommentActions(pullState: PullState): NewAction[] {
  const notifiedLogins = new Set(
    pullState.history.acts
      .filter(({ kind, response }) => kind === "refused" && response)
      .map(({ actor }) => actor),
  );
  const commentActions = listPendingComments(pullState).flatMap((parsedComment): NewAction[] => {
    const { key, comment, origin, commands, finding, areCommandsHandled } = parsedComment;
    if (areCommandsHandled) return [];
    const act = { source: key, actor: comment.author.login, actorId: comment.author.id, origin };
    const actionCommands = commands.filter((command) => command.name !== "question");

    if (isWriter(pullState, comment.author)) {
      return actionCommands.map((command, index) => ({
        response: null,
        ...act,
        source: `${key}#${index + 1}`,
        ...resolveCommand(command, parsedComment, pullState),
      }));
    }
    const isReply = actionCommands.length === 0 && finding?.status === "open";
    if (isReply || comment.author.isBot) return [];
    const response = notifiedLogins.has(act.actor)
      ? null
      : "Only people with write access to this repository can give me commands or questions. The author can answer a finding in its thread.";
    notifiedLogins.add(act.actor);
    return [{ ...act, kind: "refused", response }];
  });

  const requestActions = listReviewRequests(pullState).map(({ key, actor }): NewAction => {
    const kind = isWriter(pullState, actor) ? "review" : "refused";
    return { source: key, kind, actor: actor.login, actorId: actor.id, origin: null, response: null };
  });
  const { reviews, head } = pullState.snapshot;
  const approvalActions = reviews
    .filter(
      ({ state, commit, isAuthoredByApp, author }) =>
        state === "APPROVED" && commit === head && (isAuthoredByApp || isWriter(pullState, author)),
    )
    .map(
      ({ id, author }): NewAction => ({
        source: `approval:${id}`,
        kind: "approve",
        actor: author.login,
        actorId: author.id,
        origin: null,
        response: null,
      }),
    );
  const recordedSources = new Set(pullState.history.acts.map(({ source }) => source));
  return [...commentActions, ...requestActions, ...approvalActions]
    .filter(({ source }) => !recordedSources.has(source))
    .map((act) => toReplayedAct(act, pullState.history));
}
