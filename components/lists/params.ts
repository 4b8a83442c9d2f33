import { parseAsBoolean, parseAsInteger, parseAsString, parseAsStringLiteral } from "nuqs/server";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { AUDIT_TOPICS } from "#/lib/domain/pull/audit-topics.ts";

// Each list stores its filters in the URL, under the API's parameter names. `mine` selects the viewer's own pull
// requests, and `withRoutine` includes deliveries of routine events.

export const INBOX_PARAMS = { mine: parseAsBoolean.withDefault(false) };

export const HISTORY_PARAMS = {
  search: parseAsString.withDefault(""),
  repositoryId: parseAsInteger,
  state: parseAsStringLiteral(["open", "merged", "closed"]),
  decision: parseAsStringLiteral(DECISIONS),
  author: parseAsString.withDefault(""),
  mergedUnfixed: parseAsBoolean.withDefault(false),
};

export const ACTIVITY_PARAMS = {
  tab: parseAsStringLiteral(["deliveries", "jobs", "notifications"]).withDefault("deliveries"),
  repositoryId: parseAsInteger,
  pullId: parseAsInteger,
  withRoutine: parseAsBoolean.withDefault(false),
  status: parseAsStringLiteral(["failed", "pending", "sent"]),
};

export const AUDIT_PARAMS = {
  actor: parseAsString.withDefault(""),
  repositoryId: parseAsInteger,
  topic: parseAsStringLiteral(AUDIT_TOPICS),
};
