import type { PullSnapshot, ReviewRequest } from "#/lib/domain/pull/snapshot.ts";
import { toActor } from "./actor.ts";
import { requireField, requireNodes } from "./nullable-fields.ts";
import type { RawPull, RawReviewer } from "./pull-types.ts";

/** Joins the current labels and review requests of `pull` with its timeline, which has their actors and times. */
export function readRequests(
  pull: RawPull,
): Pick<PullSnapshot, "requests" | "requestedReviewers" | "hasHiddenTeamRequest"> {
  const events = requireNodes(pull.timelineItems, "timelineItems").map((event) => ({
    ...toReviewRequest(event),
    eventId: requireField(event.id, "the id of a timeline event"),
    actor: toActor(event.actor),
    createdAt: new Date(requireField(event.createdAt, "the time of a timeline event")),
  }));
  const listRequestEvents = ({ kind, name }: ReviewRequest): PullSnapshot["requests"] =>
    events.filter((event) => event.kind === kind && event.name === name);
  const labels = requireNodes(pull.labels, "labels").map((label) => toReviewRequest({ label }));
  const reviewRequests = requireNodes(pull.reviewRequests, "reviewRequests");
  const reviewers = reviewRequests.map(toReviewRequest);
  return {
    requests: [...labels, ...reviewers].flatMap((request) => listRequestEvents(request).at(-1) ?? []),
    hasHiddenTeamRequest: reviewRequests.some(({ requestedReviewer }) => !requestedReviewer),
    requestedReviewers: reviewers.map((request) => ({
      name: request.name,
      requestTimes: listRequestEvents(request).map(({ createdAt }) => createdAt),
    })),
  };
}

function toReviewRequest({
  label,
  requestedReviewer,
}: {
  label?: { name: string };
  requestedReviewer?: RawReviewer;
}): ReviewRequest {
  if (label) return { kind: "label", name: label.name };
  // A hidden team is null, and a bot or a mannequin has no selected field.
  const { slug, login = "" }: { slug?: string; login?: string } = requestedReviewer ?? {};
  return slug ? { kind: "team", name: slug } : { kind: "user", name: login };
}
