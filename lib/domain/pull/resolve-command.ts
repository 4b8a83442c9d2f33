import { renderCommandHelp } from "#/lib/domain/commands/help.ts";
import {
  type CommentCommand,
  MAX_REPEATABLE_COMMANDS,
  validateDismissalReason,
} from "#/lib/domain/commands/parse.ts";
import { canResolveFinding } from "#/lib/domain/commands/resolve.ts";
import { listRetriableRefusedEffects } from "#/lib/domain/desired-state/desired-write.ts";
import { containsFindingId, formatFindingId } from "#/lib/domain/findings/finding.ts";
import { isWithheld, omitWithheld } from "#/lib/domain/findings/hold.ts";
import { MAX_LESSON_CHARACTERS } from "#/lib/domain/findings/lesson.ts";
import {
  createFindingNotFoundError,
  UNREFUTED_STATUSES,
  validateFindingAction,
} from "#/lib/domain/findings/validate-action.ts";
import { joinBlocks } from "#/lib/domain/markdown/markdown.ts";
import type { NewAction } from "#/lib/domain/records/pull.ts";
import { describePolicy } from "#/lib/domain/report/policy-text.ts";
import { isFixCommandEnabled } from "#/lib/domain/respond/ownership.ts";
import { listPendingMessages } from "./messages.ts";
import type { ParsedComment } from "./parsed-comments.ts";
import type { PullState } from "./pull-state.ts";
import { findCurrentIteration } from "./review-status.ts";

/** The action row fields and the reply that a writer's command produces. */
type CommandResolution = Pick<NewAction, "kind" | "findings" | "reason"> & { response?: string };

export function resolveCommand(
  command: Exclude<CommentCommand, { name: "question" }>,
  parsedComment: ParsedComment,
  pullState: PullState,
): CommandResolution {
  const { appSlug } = pullState;
  switch (command.name) {
    case "review":
      if (!isUpToDate(pullState)) return { kind: "review" };
      return createInquiry(
        `This commit is reviewed, and nothing is new. \`@${appSlug} full review\` reads it all again.`,
      );
    case "full review":
    case "pause":
    case "resume":
      return { kind: command.name };
    case "dismiss":
      return resolveDismissCommand(command, parsedComment, pullState);
    case "resolve":
      return resolveResolveCommand(command, parsedComment, pullState);
    case "config":
      return createInquiry(describePolicy(pullState));
    case "help":
      return createInquiry(renderCommandHelp(appSlug));
    case "fix":
      return resolveFixCommand(command.findings, parsedComment, pullState);
    case "unknown":
      return createInquiry(
        command.nearestName
          ? `Did you mean \`@${appSlug} ${command.nearestName}\`?`
          : `That is not a command.\n\n${renderCommandHelp(appSlug)}`,
      );
    case "overflow":
      return createInquiry(
        `A comment can have at most ${MAX_REPEATABLE_COMMANDS} \`dismiss\`, \`fix\` and \`remember\` commands. Repeat the last ${command.ignoredCount} in a new comment.`,
      );
    case "remember":
      return resolveRememberCommand(command.lesson, pullState);
  }
}

function isUpToDate(pullState: PullState): boolean {
  const isReviewed = findCurrentIteration(pullState)?.status === "complete";
  return (
    isReviewed &&
    listPendingMessages(pullState).length === 0 &&
    listRetriableRefusedEffects(pullState.history).length === 0
  );
}

function resolveResolveCommand(
  { findings, reason }: Extract<CommentCommand, { name: "resolve" }>,
  parsedComment: ParsedComment,
  pullState: PullState,
): CommandResolution {
  const { finding, thread } = parsedComment;
  const openFindings = omitWithheld(pullState.history.findings).filter(({ status }) => status === "open");
  const selectedFindingNumbers = findings.length === 0 && finding ? [finding.number] : findings;
  const appliesToAllFindings = selectedFindingNumbers.length === 0 && !thread;
  const findingNumbers = appliesToAllFindings
    ? openFindings.map(({ number }) => number)
    : selectedFindingNumbers;
  if (appliesToAllFindings && findingNumbers.length === 0)
    return createInquiry("No finding is open, so there is nothing to resolve.");

  const skippedFindingNumbers = openFindings
    .filter(
      ({ number, severity }) =>
        findingNumbers.includes(number) &&
        !canResolveFinding(severity, { isForAll: appliesToAllFindings, reason }),
    )
    .map(({ number }) => number);
  const skippedFindingIds = skippedFindingNumbers.map(formatFindingId).join(" ");
  const notice =
    skippedFindingIds &&
    `A P0 stays open without its own reason: \`@${pullState.appSlug} dismiss ${skippedFindingIds} REASON\`.`;
  const dismissedFindingNumbers = findingNumbers.filter((number) => !skippedFindingNumbers.includes(number));
  if (notice && dismissedFindingNumbers.length === 0) return createInquiry(notice);
  const resolution = resolveDismissCommand(
    { findings: dismissedFindingNumbers, reason: reason || null },
    parsedComment,
    pullState,
  );
  return notice ? { ...resolution, response: joinBlocks([resolution.response, notice]) } : resolution;
}

/** A null `reason` is accepted, and proposes no lesson. */
function resolveDismissCommand(
  command: { findings: number[]; reason: string | null },
  parsedComment: ParsedComment,
  pullState: PullState,
): CommandResolution {
  const findingNumbers =
    command.findings.length > 0
      ? command.findings
      : parsedComment.finding
        ? [parsedComment.finding.number]
        : [];
  const exampleCommand = `\`@${pullState.appSlug} dismiss ${formatFindingId(findingNumbers[0] ?? 1)} the input is checked upstream\``;
  if (findingNumbers.length === 0) return createInquiry(`Which finding? Name it, as in ${exampleCommand}.`);
  const reasonError = command.reason === null ? null : validateDismissalReason(command.reason);
  if (reasonError === "missing") return createInquiry(`A dismissal needs a reason, as in ${exampleCommand}.`);
  if (reasonError === "question")
    return createInquiry(
      `That reads as a question, so nothing was dismissed. State the reason, as in ${exampleCommand}.`,
    );

  const { login } = parsedComment.comment.author;
  const actorRole = {
    isAuthor: login === pullState.snapshot.author.login,
    isAdmin: pullState.permissions.get(login) === "admin",
  };
  const dismissedFindingNumbers: number[] = [];
  const errorMessages: string[] = [];
  for (const number of findingNumbers) {
    const finding = pullState.history.findings.find((candidate) => candidate.number === number);
    const actionError = finding
      ? validateFindingAction(finding, { kind: "dismiss" }, actorRole)
      : createFindingNotFoundError(number);
    if (actionError) errorMessages.push(actionError.text);
    else dismissedFindingNumbers.push(number);
  }
  const findingsNamedInReason = pullState.history.findings.filter(
    ({ number, status }) =>
      status === "open" &&
      !findingNumbers.includes(number) &&
      containsFindingId(command.reason ?? "", number),
  );
  errorMessages.push(
    ...findingsNamedInReason.map(
      ({ number }) =>
        `${formatFindingId(number)} stays open: only the numbers right after \`dismiss\` count.`,
    ),
  );
  const responseFields = errorMessages.length > 0 ? { response: errorMessages.join(" ") } : {};
  return dismissedFindingNumbers.length > 0
    ? { kind: "dismiss", findings: dismissedFindingNumbers, reason: command.reason, ...responseFields }
    : { kind: "inquiry", ...responseFields };
}

function resolveFixCommand(
  requestedFindingNumbers: number[],
  { finding, thread }: ParsedComment,
  pullState: PullState,
): CommandResolution {
  if (!isFixCommandEnabled(pullState))
    return createInquiry(
      "Fixes are switched off here. An admin can enable `fix_on_request` in Tribunal's dashboard.",
    );
  const findingNumbers =
    requestedFindingNumbers.length > 0 ? requestedFindingNumbers : finding ? [finding.number] : [];
  if (findingNumbers.length === 0 && thread) return { kind: "fix" };

  const unrefutedFindings = pullState.history.findings.filter(({ status }) =>
    UNREFUTED_STATUSES.includes(status),
  );
  const unfixedFindings = omitWithheld(unrefutedFindings);
  const requestedFindings = unrefutedFindings.filter(
    ({ number }) => findingNumbers.length === 0 || findingNumbers.includes(number),
  );
  if (requestedFindings.some(isWithheld) && (findingNumbers.length > 0 || unfixedFindings.length === 0))
    return createInquiry(
      "Nothing was done, because a finding that is held or was rejected must be approved first.",
    );
  const unknownFindingNumbers = findingNumbers.filter((number) =>
    unfixedFindings.every((candidate) => candidate.number !== number),
  );
  if (unknownFindingNumbers.length > 0)
    return createInquiry(
      `Nothing was done, because there is no open finding ${unknownFindingNumbers.map(formatFindingId).join(" or ")}.`,
    );
  if (findingNumbers.length > 0) return { kind: "fix", findings: findingNumbers };

  const openFindings = unfixedFindings.filter(({ status }) => status === "open");
  const severeFindings = openFindings.filter(({ severity }) => severity !== "P2");
  const defaultFindingNumbers = (severeFindings.length > 0 ? severeFindings : openFindings).map(
    ({ number }) => number,
  );
  return defaultFindingNumbers.length > 0
    ? { kind: "fix", findings: defaultFindingNumbers }
    : createInquiry("No finding is open, so there is nothing to fix.");
}

function resolveRememberCommand(lesson: string, { appSlug }: PullState): CommandResolution {
  if (!/[\p{L}\p{N}]/u.test(lesson))
    return createInquiry(`Remember what? Say it, as in \`@${appSlug} remember prices are whole cents\`.`);
  if (lesson.length > MAX_LESSON_CHARACTERS)
    return createInquiry(
      `A lesson can be at most ${MAX_LESSON_CHARACTERS} characters long, so nothing was proposed.`,
    );
  const response =
    "Proposed as a lesson. It counts in this repository's reviews once a writer accepts it, under Lessons in the dashboard.";
  return { kind: "remember", reason: lesson, response };
}

function createInquiry(response: string): CommandResolution {
  return { kind: "inquiry", response };
}
