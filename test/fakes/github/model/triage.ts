import type { Account, Label, Pull, Team } from "./entities.ts";
import { HttpError } from "./errors.ts";
import type { GitHubState } from "./github-state.ts";

export function addLabel(githubState: GitHubState, pull: Pull, name: string, sender: Account): void {
  const { labels } = pull.repository;
  const label = findLabel(labels, name) ?? { kind: "Label", id: githubState.generateId(), name };
  if (pull.labels.includes(label)) return;
  if (!labels.includes(label)) labels.push(label);
  pull.labels.push(label);
  pull.timeline.push({ kind: "LabeledEvent", label, ...markPullUpdated(githubState, pull, sender) });
  githubState.onEvent({ name: "pull_request", action: "labeled", pull, label, sender });
}

export function removeLabel(githubState: GitHubState, pull: Pull, name: string, sender: Account): void {
  const label = findLabel(pull.labels, name);
  if (!label) throw new HttpError(404, "Label does not exist");
  pull.labels = pull.labels.filter((candidate) => candidate !== label);
  pull.timeline.push({ kind: "UnlabeledEvent", label, ...markPullUpdated(githubState, pull, sender) });
  githubState.onEvent({ name: "pull_request", action: "unlabeled", pull, label, sender });
}

export function requestReview(
  githubState: GitHubState,
  pull: Pull,
  reviewer: Account | Team,
  sender: Account,
): void {
  if (reviewer.kind === "Bot") throw new HttpError(422, "Reviews may only be requested from collaborators.");
  if (reviewer === pull.author)
    throw new HttpError(422, "Review cannot be requested from pull request author.");
  if (pull.requestedReviewers.includes(reviewer)) return;
  pull.requestedReviewers.push(reviewer);
  pull.timeline.push({
    kind: "ReviewRequestedEvent",
    reviewer,
    ...markPullUpdated(githubState, pull, sender),
  });
  githubState.onEvent({ name: "pull_request", action: "review_requested", pull, reviewer, sender });
}

export function removeReviewRequest(
  githubState: GitHubState,
  pull: Pull,
  reviewer: Account | Team,
  sender: Account,
): void {
  if (!pull.requestedReviewers.includes(reviewer)) return;
  pull.requestedReviewers = pull.requestedReviewers.filter((candidate) => candidate !== reviewer);
  pull.timeline.push({
    kind: "ReviewRequestRemovedEvent",
    reviewer,
    ...markPullUpdated(githubState, pull, sender),
  });
  githubState.onEvent({ name: "pull_request", action: "review_request_removed", pull, reviewer, sender });
}

function findLabel(labels: Label[], name: string): Label | undefined {
  return labels.find((label) => label.name.toLowerCase() === name.toLowerCase());
}

/** Sets `pull.updatedAt` to the current time, and returns the fields common to all timeline events. */
export function markPullUpdated(githubState: GitHubState, pull: Pull, actor: Account) {
  pull.updatedAt = githubState.formatTimestamp();
  return { id: githubState.generateId(), actor, createdAt: pull.updatedAt };
}
