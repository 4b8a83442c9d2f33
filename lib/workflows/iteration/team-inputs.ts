import { isDeepStrictEqual } from "node:util";
import { loadAcceptedLessons } from "#/db/queries/lessons.ts";
import type { InstallationClient } from "#/lib/adapters/github/app.ts";
import type { TrackersByName } from "#/lib/adapters/trackers/tracker.ts";
import { formatLessonId } from "#/lib/domain/findings/lesson.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import type { PullContext } from "#/lib/domain/records/pull-history.ts";
import { markOmitted } from "#/lib/domain/rules/guidance.ts";
import { NO_TICKETS, type TicketSelection } from "#/lib/domain/tickets/ticket.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import type { BriefRequest } from "#/lib/engine/brief/build-brief.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { loadTickets } from "#/lib/workflows/tickets/load-tickets.ts";

/** The inputs of a brief that come from neither git nor the iteration's snapshot. */
export type TeamInputs = {
  loadLessons(): Promise<Pick<BriefRequest, "lessons" | "omittedLessons">>;
  loadTickets(): Promise<TicketSelection>;
  /** Whether `brief` has a lesson that was deleted or edited, or private text although the repository is now public. */
  isBriefStale(brief: Brief): Promise<boolean>;
};

/** If `iterationRow` has no brief yet, the tickets start loading immediately, concurrently with the caller's git fetch. */
export function createTeamInputs(
  services: Services,
  installation: InstallationClient,
  { repository, account }: PullContext,
  iterationRow: IterationRow,
): TeamInputs {
  let isPrivatePromise: Promise<boolean> | undefined;
  let ticketsPromise: Promise<TicketSelection> | undefined;

  /** Fetches the current visibility, because the repository can become public while an iteration waits. */
  function isRepositoryPrivate(): Promise<boolean> {
    isPrivatePromise ??= installation.isRepositoryPrivate(repository);
    return isPrivatePromise;
  }

  async function getTrackers(): Promise<TrackersByName | null> {
    const isListed = [account.login.toLowerCase(), String(account.id)].some((name) =>
      services.trackerAccounts.includes(name),
    );
    return isListed || (await services.github.getIdentity()).ownerId === account.id
      ? services.trackers
      : null;
  }

  async function loadTicketsOnce(): Promise<TicketSelection> {
    const { subject, textAuthors } = iterationRow.inputSnapshot;
    if (!textAuthors || iterationRow.kind !== "review") return NO_TICKETS;
    ticketsPromise ??= loadTickets({
      pullMetadata: subject,
      authors: textAuthors,
      policy: iterationRow.policy,
      repository: { ...repository, githubUrl: services.github.url },
      isRepositoryPrivate,
      getTrackers,
      github: installation,
    });
    return ticketsPromise;
  }

  async function loadLessons(): ReturnType<TeamInputs["loadLessons"]> {
    const lessonRows = await loadAcceptedLessons(services.db, repository);
    const isPublic = lessonRows.some(({ isPrivate }) => isPrivate) && !(await isRepositoryPrivate());
    const { omitted: omittedRows = [], allowed: allowedRows = [] } = Object.groupBy(
      lessonRows,
      ({ isPrivate }) => (isPrivate && isPublic ? "omitted" : "allowed"),
    );
    return {
      lessons: allowedRows.map(({ id, text, paths }) => ({ id, text, paths })),
      omittedLessons: omittedRows.map(({ id }) =>
        markOmitted({ kind: "lesson", id: formatLessonId(id) }, "public_repository"),
      ),
    };
  }

  // A probe of an incomplete iteration builds no brief. A rejection reaches the caller of `loadTickets`.
  if (!iterationRow.brief && iterationRow.status !== "incomplete") loadTicketsOnce().catch(() => {});
  return {
    loadLessons,
    loadTickets: loadTicketsOnce,
    async isBriefStale({ privateTicketIds = [], scope: { lessons: briefLessons = [] } }) {
      if (privateTicketIds.length > 0 && !(await isRepositoryPrivate())) return true;
      if (briefLessons.length === 0) return false;
      const { lessons = [] } = await loadLessons();
      return briefLessons.some(
        (lesson) => !lessons.some((currentLesson) => isDeepStrictEqual(currentLesson, lesson)),
      );
    },
  };
}
