export const GUIDANCE_KINDS = ["rule", "rule_file", "skill", "reviewer", "lesson", "ticket"] as const;
export type GuidanceKind = (typeof GUIDANCE_KINDS)[number];

export const GUIDANCE_KIND_LABELS: Record<GuidanceKind, string> = {
  rule: "Rule",
  rule_file: "Rule file",
  skill: "Skill",
  reviewer: "Custom reviewer",
  lesson: "Lesson",
  ticket: "Ticket",
};

const REASON_TEXTS = {
  truncated: "truncated to fit the size limit",
  on_demand: "listed for the reviewers to open",
  other_paths: "matches no changed file",
  over_budget: "exceeds the brief's size limit",
  duplicate: "has the same text as another",
  disabled: "disabled for reviews by its own settings",
  superseded: "superseded by the .greptile directory",
  not_selected: "not in guideline_files",
  invalid: "invalid",
  too_large: "exceeds the file size limit",
  too_many_files: "exceeds the limit on the number of rule files",
  too_deep: "exceeds the depth limit of imports and symlinks",
  not_found: "names a file that does not exist",
  outside_repository: "names a file outside the repository",
  public_repository: "not available to a public repository",
  unknown_visibility: "the repository's visibility could not be read",
  untrusted_author: "named by an untrusted author or bot",
  account_not_allowed: "the instance's owner has not allowed this account to use the tracker",
  repository_not_listed: "not public, and its repository is not in issue_repositories",
  no_credentials: "the tracker has no credentials",
  credentials_rejected: "the tracker rejected the credentials",
  rate_limited: "the tracker's rate limit is exceeded",
  unavailable: "the tracker is unavailable",
  github_error: "the request to GitHub failed",
  not_accessible: "does not exist or is not accessible",
  restricted: "has a security level",
  moved: "was moved to another project",
  pull_request: "is a pull request",
  too_many_tickets: "exceeds the limit on the number of tickets",
} as const;

export type GuidanceReason = keyof typeof REASON_TEXTS;
export const GUIDANCE_REASONS = Object.keys(REASON_TEXTS) as [GuidanceReason, ...GuidanceReason[]];

/** A review input, such as a rule, lesson or ticket. `reason` is always set if `status` is `omitted`. */
export type Guidance = {
  kind: GuidanceKind;
  id: string;
  status: "applied" | "omitted";
  reason: GuidanceReason | null;
  /** The line of the file `id` that `reason` refers to. */
  line?: number;
  detail?: string;
};

type GuidanceKey = Pick<Guidance, "kind" | "id">;

export function markApplied({ kind, id }: GuidanceKey, reason: "truncated" | null = null): Guidance {
  return { kind, id, status: "applied", reason };
}

export function markOmitted(
  { kind, id }: GuidanceKey,
  reason: GuidanceReason,
  reasonDetails: Pick<Guidance, "line" | "detail"> = {},
): Guidance {
  return { kind, id, status: "omitted", reason, ...reasonDetails };
}

export function markInvalid(path: string, line: number, detail: string): Guidance {
  return markOmitted({ kind: "rule_file", id: path }, "invalid", { line, detail });
}

/** Returns an empty string if `reason` is null. The result is plain text that can contain repository content. */
export function describeGuidanceReason({ reason, line, detail }: Guidance): string {
  const text = reason ? REASON_TEXTS[reason] : "";
  return `${line ? `line ${line}: ` : ""}${text}${detail ? ` (${detail})` : ""}`;
}

/**
 * Groups `guidance` by status. Items omitted as `other_paths`, the majority in a large repository, form the group
 * `unrelated`.
 */
export function groupGuidance(guidance: Guidance[]): Record<"applied" | "omitted" | "unrelated", Guidance[]> {
  const groups = Object.groupBy(guidance, ({ status, reason }) =>
    reason === "other_paths" ? "unrelated" : status,
  );
  return { applied: [], omitted: [], unrelated: [], ...groups };
}

const MAX_NOTICES = 5;

export function listGuidanceNotices(guidance: Guidance[] = []): string[] {
  return guidance
    .filter(({ reason }) => reason === "invalid" || reason === "too_large")
    .slice(0, MAX_NOTICES)
    .map((item) =>
      item.reason === "invalid"
        ? `${item.id}, line ${item.line}: ${item.detail}. The review ran without the affected rules.`
        : `${item.id}: ${describeGuidanceReason(item)}. The review ran without it.`,
    );
}
