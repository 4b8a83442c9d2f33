import { INITIAL_FINDING_PROGRESS } from "#/lib/domain/findings/lifecycle.ts";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { DEFAULT_POLICY, type Policy } from "#/lib/domain/policy/schema.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { GitHubActor, GitHubReview, PullComment, PullSnapshot } from "#/lib/domain/pull/snapshot.ts";
import type { ActionRow, PullRow } from "#/lib/domain/records/pull.ts";
import type { IterationSummary, PullHistory, TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import type { ScopedFile } from "#/lib/domain/report/report.ts";
import { buildRawFinding, TEST_LOCATION } from "#/test/domain/findings/fixtures.ts";

export const HEAD = "a".repeat(40);
export const PREVIOUS_HEAD = "b".repeat(40);
const BASE_SHA = "c".repeat(40);
export const BASE_KEY = "main:0";
export const NONCE = "0123abcd-0000-4000-8000-000000000000";
const NOW = new Date("2026-01-01T12:00:00Z");

const PERMISSIONS_BY_LOGIN = new Map([
  ["author", "write"],
  ["colleague", "write"],
  ["maintainer", "admin"],
  ["triager", "read"],
] as const);

const actorIdsByLogin = new Map<string, number>();

export const getTimeBeforeNow = (ageSeconds: number) => new Date(NOW.getTime() - ageSeconds * 1000);

export type PullStateOptions = Partial<
  Pick<PullState, "inactiveReason" | "connectedAt" | "policyProblems">
> & {
  policy?: Partial<Policy>;
  snapshot?: Partial<PullSnapshot>;
  history?: Partial<PullHistory>;
  pull?: Partial<PullRow>;
};

/**
 * Builds a `PullState`. Defaults to an open, unreviewed pull request by `author` in `decide` mode, with a one-hour-old
 * head.
 */
export function buildPullState({
  policy,
  snapshot,
  history,
  pull,
  ...fields
}: PullStateOptions = {}): PullState {
  return {
    ...resolvePolicy({ repository: { mode: "decide", ...policy } }),
    snapshot: buildSnapshot(snapshot),
    history: {
      iterations: [],
      respondIterations: [],
      feedback: [],
      labelings: [],
      findings: [],
      acts: [],
      effects: [],
      ...history,
    },
    pull: {
      id: 1,
      nonce: NONCE,
      state: "open",
      isDraft: false,
      head: HEAD,
      baseRef: "main",
      headSeenAt: getTimeBeforeNow(3600),
      eventsAtHead: [],
      isAutoReviewable: false,
      skippedCommentKeys: [],
      syncedAt: null,
      ...pull,
    } as PullRow,
    connectedAt: getTimeBeforeNow(7200),
    inactiveReason: null,
    policyProblems: [],
    appSlug: "tribunal",
    pageUrl: "http://tribunal.test/pulls/1",
    permissions: PERMISSIONS_BY_LOGIN,
    now: NOW,
    ...fields,
  };
}

function buildSnapshot(fields: Partial<PullSnapshot> = {}): PullSnapshot {
  return {
    repository: {
      owner: "acme",
      name: "shop",
      id: 1,
      defaultBranch: "main",
      defaultHead: BASE_SHA,
      policySource: null,
      mergeMethods: ["squash"],
    },
    id: 1,
    nodeId: "PR_1",
    number: 1,
    url: "http://github.test/acme/shop/pull/1",
    title: "Change the shop",
    body: "",
    state: "open",
    isDraft: false,
    isFork: false,
    createdAt: getTimeBeforeNow(3600),
    updatedAt: getTimeBeforeNow(3600),
    author: buildActor("author"),
    head: HEAD,
    headRef: "feature",
    base: BASE_SHA,
    baseRef: "main",
    baseKey: BASE_KEY,
    baseChangedAt: null,
    commits: [
      { sha: HEAD, email: "author@example.com", message: "Change the cart", isSignedByGitHub: false },
    ],
    labels: [],
    issues: [],
    comments: [],
    reviews: [],
    threads: [],
    requests: [],
    requestedReviewers: [],
    hasHiddenTeamRequest: false,
    checks: [],
    workflows: [],
    hasAllChecks: true,
    ownCheck: null,
    hasConflicts: false,
    mergeState: "CLEAN",
    parentPullNumbers: [],
    hasMergeQueue: false,
    queueEntry: null,
    mergedBy: null,
    ...fields,
  };
}

/** Builds an actor whose id is stable for `login`. */
export function buildActor(login: string): GitHubActor {
  return {
    id: actorIdsByLogin.getOrInsert(login, actorIdsByLogin.size + 1),
    login,
    isBot: login.endsWith("[bot]"),
  };
}

export function buildComment(login: string, body: string): PullComment {
  return {
    id: 1,
    nodeId: "IC_1",
    url: "http://github.test/acme/shop/pull/1#issuecomment-1",
    author: buildActor(login),
    isAuthoredByApp: false,
    body,
    createdAt: getTimeBeforeNow(60),
  };
}

/** Builds a review. Defaults to an approval of HEAD that was submitted a minute ago. */
export function buildReview(login: string, fields: Partial<GitHubReview> = {}): GitHubReview {
  return { ...buildComment(login, ""), state: "APPROVED", commit: HEAD, ...fields };
}

export function buildLabelEvent(login: string, name: string): PullSnapshot["requests"][number] {
  return { kind: "label", name, eventId: "LE_1", actor: buildActor(login), createdAt: getTimeBeforeNow(60) };
}

export function buildScopedFile(path: string, fields: Partial<ScopedFile> = {}): ScopedFile {
  return { path, status: "modified", additions: 1, deletions: 0, read: true, reason: null, ...fields };
}

/** Builds an iteration. Defaults to a complete review of HEAD that covers one file. */
export function buildIteration({
  files = [buildScopedFile(TEST_LOCATION.path)],
  ...fields
}: Partial<IterationSummary> & { files?: ScopedFile[] } = {}): IterationSummary {
  return {
    id: 1,
    number: 1,
    kind: "review",
    status: "complete",
    head: HEAD,
    baseRef: "main",
    baseKey: BASE_KEY,
    triggers: { trigger: "change", full: false, requests: [], messages: [], asks: [] },
    outcome: {
      scope: { files, hunks: 1, spec: null, tasks: null, task: null, guidelines: [], skills: [] },
      reviewers: [],
      handoffs: [],
      walkthrough: [],
      positives: [],
      failures: [],
      notices: [],
      answers: [],
    },
    policy: DEFAULT_POLICY,
    commits: [],
    carriedOver: false,
    endedAt: getTimeBeforeNow(1800),
    recoveredAt: null,
    ...fields,
  } as IterationSummary;
}

/** Builds a finding. Defaults to F-1, an open P1 reported in iteration 1. */
export function buildFinding(fields: Partial<TrackedFinding> = {}): TrackedFinding {
  const rawFinding = buildRawFinding({ severity: fields.severity ?? "P1" });
  return {
    id: 1,
    number: 1,
    raisedIn: 1,
    judgedIn: 1,
    original: {
      ...rawFinding,
      number: fields.number ?? 1,
      claims: [rawFinding],
      disposition: "kept",
      remarks: [],
      committable: false,
    },
    textEdits: null,
    holdStatus: null,
    status: "open",
    severity: rawFinding.severity,
    progress: INITIAL_FINDING_PROGRESS,
    locatedAt: HEAD,
    location: TEST_LOCATION,
    anchor: null,
    events: [],
    ...fields,
  } as TrackedFinding;
}

export function buildAct(login: string, fields: Partial<ActionRow> & Pick<ActionRow, "kind">): ActionRow {
  return {
    id: 1,
    pullId: 1,
    source: "dashboard:1",
    actor: login,
    actorId: buildActor(login).id,
    head: HEAD,
    origin: null,
    response: null,
    findings: [],
    reason: null,
    detail: {},
    createdAt: getTimeBeforeNow(60),
    ...fields,
  };
}
