import type { RepositoryPermission } from "#/lib/domain/access/levels.ts";
import { parseCommands, validateDismissalReason } from "#/lib/domain/commands/parse.ts";
import { canResolveFinding } from "#/lib/domain/commands/resolve.ts";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import { validateFindingAction } from "#/lib/domain/findings/validate-action.ts";
import { findFindingThread } from "#/lib/domain/pull/markers.ts";
import type { PullComment, PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { ActionState } from "./state.ts";
import { MARKER_NONCE } from "./state-marker.ts";

/**
 * `reason` is null for a `resolve` command without one. `isForAll` is true if the command selects no single finding.
 */
export type DismissalRequest = { number: number; login: string; reason: string | null; isForAll: boolean };

/**
 * Returns the `dismiss` and `resolve` commands that users posted on `pull` for an open finding of `state` after it was
 * raised.
 */
export function listDismissalRequests(pull: PullSnapshot, state: ActionState): DismissalRequest[] {
  const threadComments = new Set<PullComment>(pull.threads.flatMap(({ comments }) => comments));
  const commands = [...pull.comments, ...pull.reviews, ...threadComments]
    .filter(({ author, isAuthoredByApp }) => !author.isBot && !isAuthoredByApp)
    .flatMap((comment) =>
      parseCommands(comment.body, "tribunal").flatMap((command) => {
        if (command.name !== "dismiss" && command.name !== "resolve") return [];
        const { findings, reason } = command;
        const isResolve = command.name === "resolve";
        const isForAll = isResolve && findings.length === 0 && !threadComments.has(comment);
        return { findings, reason: isResolve ? reason || null : reason, isForAll, comment };
      }),
    );
  return state.findings
    .filter(({ status }) => status === "open")
    .flatMap(({ number, raisedIn, events }) => {
      const openingIterationId = events.findLast(({ kind }) => kind === "reopened")?.iterationId ?? raisedIn;
      const openedAtMs =
        (state.iterations.find(({ id }) => id === openingIterationId)?.finishedAt ?? 0) * 1000;
      const replies: PullComment[] = findFindingThread(pull, MARKER_NONCE, number)?.comments ?? [];
      return commands
        .filter(({ findings, isForAll, comment }) =>
          isForAll || findings.includes(number)
            ? comment.createdAt.getTime() >= openedAtMs
            : findings.length === 0 && replies.includes(comment),
        )
        .map(({ comment, reason, isForAll }) => ({ number, reason, isForAll, login: comment.author.login }));
    });
}

/**
 * Applies `requests` to `state` with the server's permission checks. `notices` explains each request that was rejected.
 */
export function applyDismissals(
  state: ActionState,
  requests: (DismissalRequest & { permission: RepositoryPermission })[],
  pullAuthor: string,
): { state: ActionState; notices: string[] } {
  const notices = new Set<string>();
  const findings = state.findings.map((finding) => {
    const getRejectionReason = (request: (typeof requests)[number]): string | undefined => {
      const { login, reason, permission } = request;
      if (permission !== "write" && permission !== "admin") return "That takes write access.";
      if (reason !== null && validateDismissalReason(reason)) return "A dismissal needs a reason.";
      if (!canResolveFinding(finding.severity, request)) return "A P0 stays open without its own reason.";
      const actorRole = { isAuthor: login === pullAuthor, isAdmin: permission === "admin" };
      return validateFindingAction(finding, { kind: "dismiss" }, actorRole)?.text;
    };
    const findingRequests = requests.filter(({ number }) => number === finding.number);
    const acceptedRequest = findingRequests.find((request) => !getRejectionReason(request));
    if (!acceptedRequest) {
      for (const request of findingRequests)
        notices.add(
          `${request.login} did not dismiss ${formatFindingId(finding.number)}. ${getRejectionReason(request)}`,
        );
      return finding;
    }
    const { login: actor, reason } = acceptedRequest;
    const event = {
      kind: "dismissed",
      actor,
      text: reason ?? "",
      iterationId: null,
      severity: null,
    } as const;
    return { ...finding, status: event.kind, events: [...finding.events, event] };
  });
  return { state: { ...state, findings }, notices: [...notices] };
}
