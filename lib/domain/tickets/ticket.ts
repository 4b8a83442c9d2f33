import type { Guidance, GuidanceReason } from "#/lib/domain/rules/guidance.ts";

export const TRACKER_NAMES = ["linear", "jira"] as const;
export type TrackerName = (typeof TRACKER_NAMES)[number];

export const TRACKER_LABELS: Record<TrackerName, string> = { linear: "Linear", jira: "Jira" };

/** A tracker's ticket, or an issue in another repository. `title` and `body` are untrusted text. */
export type Ticket = { id: string; title: string; body: string; isPrivate: boolean };

export type TicketResult = Ticket | GuidanceReason;

export type TicketSelection = { tickets: Ticket[]; omittedGuidance: Guidance[] };

export const NO_TICKETS: TicketSelection = { tickets: [], omittedGuidance: [] };

/**
 * The login that last wrote each text of a pull request. Null if that user is not authorized to reference private
 * tickets.
 */
export type TextAuthors = Record<"branch" | "title" | "description", string | null>;

export type TicketReference = {
  source: TrackerName | "github";
  /** The ticket id, such as `ENG-12` or `acme/planning#12`. */
  id: string;
  /** A team key or project key in uppercase, or a repository name in lowercase. */
  project: string;
  number: number;
  /** The `TextAuthors` login for the text that contains the reference. */
  referenceAuthorLogin: string | null;
};

/** A ticket is omitted for these reasons only after it has passed the access checks. */
const OUTAGE_REASONS: (GuidanceReason | null)[] = ["unavailable", "rate_limited"];

/** Whether `guidance` shows that access was revoked to one of `ticketIds`, which an earlier attempt loaded. */
export function hasRevokedTicket(ticketIds: string[] = [], guidance: Guidance[] = []): boolean {
  return ticketIds.some((ticketId) => {
    const ticketGuidance = guidance.find(({ kind, id }) => kind === "ticket" && id === ticketId);
    return (
      !ticketGuidance ||
      (ticketGuidance.status === "omitted" && !OUTAGE_REASONS.includes(ticketGuidance.reason))
    );
  });
}
