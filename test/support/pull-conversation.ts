import { addMarker, buildFindingKey } from "#/lib/domain/pull/markers.ts";
import type { PullComment, ReviewThread } from "#/lib/domain/pull/snapshot.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import type { FindingEventRow } from "#/lib/domain/records/finding.ts";
import { TEST_LOCATION } from "#/test/domain/findings/fixtures.ts";
import { BASE_KEY, buildComment, getTimeBeforeNow, HEAD, NONCE } from "./pull-state.ts";

export const APP_LOGIN = "tribunal[bot]";

/** Builds a comment whose `url` and `nodeId` are derived from `id`. */
export function buildNumberedComment(id: number, login: string, body: string): PullComment {
  return {
    ...buildComment(login, body),
    id,
    nodeId: `IC_${id}`,
    url: `http://github.test/acme/shop/pull/1#issuecomment-${id}`,
    isAuthoredByApp: login === APP_LOGIN,
  };
}

/** Builds an unresolved thread with one comment per `[login, body]` pair. Comment ids start at 101. */
export function buildThread(comments: string[][], fields: Partial<ReviewThread> = {}): ReviewThread {
  return {
    id: "T_1",
    path: TEST_LOCATION.path,
    side: "head",
    line: TEST_LOCATION.end,
    startLine: TEST_LOCATION.start,
    originalLine: TEST_LOCATION.end,
    originalStartLine: TEST_LOCATION.start,
    isResolved: false,
    resolvedBy: null,
    comments: comments.map(([login = "", body = ""], index) =>
      buildNumberedComment(101 + index, login, body),
    ),
    ...fields,
  };
}

/** Builds the thread of finding F-1, with `replies` after the App's comment. */
export function buildFindingThread(
  replies: string[][] = [],
  fields: Partial<ReviewThread> = {},
): ReviewThread {
  return buildThread([[APP_LOGIN, addMarker(NONCE, buildFindingKey(1), "F-1")], ...replies], fields);
}

export function buildFindingEvent(fields: Partial<FindingEventRow>): FindingEventRow {
  return {
    id: 1,
    findingId: 1,
    iterationId: null,
    actor: "recheck",
    actorId: null,
    kind: "upheld",
    text: "",
    severity: null,
    createdAt: getTimeBeforeNow(60),
    ...fields,
  };
}

/** Builds an effect row. Defaults to an effect that was sent ten minutes ago. */
export function buildEffect(key: string, fields: Partial<EffectRow> = {}): EffectRow {
  return {
    id: 1,
    pullId: 1,
    key,
    status: "sent",
    write: { kind: "react", subjectId: "IC_1" },
    reviewMetadata: null,
    releasedBy: null,
    githubId: null,
    shas: null,
    error: null,
    errorCode: null,
    attempts: 0,
    claimedAt: null,
    createdAt: getTimeBeforeNow(600),
    sentAt: getTimeBeforeNow(600),
    ...fields,
  };
}

/** Builds the effect for the sent COMMENT review of iteration 1, which posted F-1 at `head`. */
export function buildFirstReviewEffect(head = HEAD): EffectRow {
  return buildEffect("review:1:0:COMMENT", {
    githubId: 1,
    write: { kind: "review", head, event: "COMMENT", body: "", comments: [], replies: [] },
    reviewMetadata: { decision: "COMMENT", baseKey: BASE_KEY, findings: [1], events: [] },
  });
}
