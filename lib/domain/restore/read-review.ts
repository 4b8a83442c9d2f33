import { toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import { DECISIONS, type Decision } from "#/lib/domain/findings/decision.ts";
import { createFileLocation, formatFindingId } from "#/lib/domain/findings/finding.ts";
import { sanitizeInlineMarkdown } from "#/lib/domain/markdown/markdown.ts";
import { buildFindingKey, findFindingThread, hasMarker } from "#/lib/domain/pull/markers.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";
import type { GitHubReview, PullSnapshot, ReviewThread } from "#/lib/domain/pull/snapshot.ts";
import type { ReviewWrite } from "#/lib/domain/pull/write.ts";
import type { ReviewMetadata } from "#/lib/domain/records/effect.ts";
import type { TrackedFinding } from "#/lib/domain/records/pull-history.ts";
import {
  type ParsedEvent,
  type ParsedFinding,
  parseBodyEvent,
  parseBodyFindings,
  parseEvent,
  parseInlineFinding,
  parseReviewedSha,
} from "./parse-posts.ts";
import { isUneditedAppPost, type MarkedPost } from "./unrecorded-posts.ts";

/** A finding parsed from a review. `location` refers to the commit `locatedAt`. */
export type PostedFinding = ParsedFinding & { location: CodeLocation; locatedAt: string };

/**
 * GitHub does not report the original state of a dismissed review. It maps to COMMENT, so its decision can be
 * reposted.
 */
const DECISION_BY_STATE: Partial<Record<GitHubReview["state"], Decision>> = {
  APPROVED: "APPROVE",
  CHANGES_REQUESTED: "REQUEST_CHANGES",
};

/** The findings that `review` posted, inline or in its body. */
export function readPostedFindings(review: GitHubReview, { snapshot, pull }: PullState): PostedFinding[] {
  const head = findReviewedHead(review, snapshot);
  const threadFindings = snapshot.threads.flatMap((thread) => {
    const [firstComment] = thread.comments;
    const finding = firstComment?.reviewId === review.id && parseInlineFinding(firstComment.body);
    return finding && hasMarker(firstComment, pull.nonce, buildFindingKey(finding.number))
      ? { ...finding, ...locateThread(thread, head, snapshot) }
      : [];
  });
  const bodyFindings = parseBodyFindings(review.body).flatMap(({ location, ...finding }) =>
    location
      ? {
          ...finding,
          location: head ? location : createFileLocation(location.path),
          locatedAt: head ?? snapshot.base,
        }
      : [],
  );
  return [...threadFindings, ...bodyFindings];
}

/** The event that `review` reported for a finding that had been posted before it. */
export function readPostedEvent(
  review: GitHubReview,
  finding: TrackedFinding,
  pullState: PullState,
): ParsedEvent | null {
  const thread = findFindingThread(pullState.snapshot, pullState.pull.nonce, finding.number);
  const reply = thread?.comments.slice(1).find(({ reviewId }) => reviewId === review.id);
  if (reply) return isUneditedAppPost(reply, pullState) ? parseEvent(reply.body) : null;
  // The snapshot does not show a writer's edit of a review body, so a body never changes a P0.
  if (finding.severity === "P0") return null;
  return parseBodyEvent(
    review.body,
    `${formatFindingId(finding.number)} ${sanitizeInlineMarkdown(toFindingContent(finding).title)}`,
  );
}

export function rebuildWrite(review: GitHubReview, snapshot: PullSnapshot): ReviewWrite {
  const head = findReviewedHead(review, snapshot) ?? "";
  const event = DECISION_BY_STATE[review.state] ?? "COMMENT";
  return { kind: "review", head, event, body: review.body, comments: [], replies: [] };
}

/** Returns null unless `key` has the form `review:<iteration>:<count>:<decision>[:<override act id>][:plain]`. */
export function rebuildReviewMetadata(
  { key, createdAt }: MarkedPost<GitHubReview>,
  { snapshot, history }: PullState,
): Omit<ReviewMetadata, "findings" | "events"> | null {
  const [kind, , , decision, actId = ""] = key.split(":");
  if (kind !== "review") return null;
  const override = history.acts.find((act) => act.kind === "override" && act.id === Number(actId));
  return {
    decision: DECISIONS.find((candidate) => candidate === decision) ?? null,
    baseKey: snapshot.baseChangedAt && snapshot.baseChangedAt >= createdAt ? "" : snapshot.baseKey,
    // The sequence reuses the id of a lost act, so the placeholder is 0, which it never assigns.
    ...(/^\d+$/.test(actId) && { override: override?.id ?? 0 }),
  };
}

/** "Update branch" moves `review.commit` to the new head, so the SHA in the body takes precedence. */
function findReviewedHead({ body, commit }: GitHubReview, { commits }: PullSnapshot): string | null {
  const prefix = parseReviewedSha(body);
  if (!prefix) return commit;
  return [commit, ...commits.map(({ sha }) => sha)].find((sha) => sha?.startsWith(prefix)) ?? null;
}

/** `reviewedHead` is null after a force-push. */
function locateThread(
  { path, side, line, startLine, originalLine, originalStartLine }: ReviewThread,
  reviewedHead: string | null,
  { head, base }: PullSnapshot,
): Pick<PostedFinding, "location" | "locatedAt"> {
  const [start, end] = reviewedHead ? [originalStartLine, originalLine] : [startLine, line];
  return end === null
    ? { location: createFileLocation(path), locatedAt: base }
    : { location: { path, side, start: start ?? end, end }, locatedAt: reviewedHead ?? head };
}
