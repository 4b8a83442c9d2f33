import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import type { NumberedFeedbackItem } from "./assessor.ts";

export type SuggestionBlock = { location: CodeLocation; text: string };

/** The feedback items that one commit resolves. */
export type FixJob = { feedbackItems: NumberedFeedbackItem[]; suggestion: SuggestionBlock | null };

type FixRequest = { feedbackItem: NumberedFeedbackItem; topic: string };

/**
 * Groups `requests` with the same topic or thread into one job. Suggestion blocks come first, one per job and in
 * descending line order, so that their line numbers stay valid.
 */
export function planFixJobs(requests: FixRequest[]): FixJob[] {
  const jobsByKey = new Map<string, FixJob>();
  for (const request of requests) {
    const { feedbackItem } = request;
    const suggestion = findSuggestion(feedbackItem);
    const isInSameThread = (otherRequest: FixRequest): boolean =>
      feedbackItem.threadId !== null &&
      otherRequest.feedbackItem.threadId === feedbackItem.threadId &&
      !findSuggestion(otherRequest.feedbackItem);
    const key = JSON.stringify(suggestion ?? (requests.find(isInSameThread) ?? request).topic);
    jobsByKey.set(key, {
      feedbackItems: [...(jobsByKey.get(key)?.feedbackItems ?? []), feedbackItem],
      suggestion,
    });
  }
  const getStartLine = ({ suggestion }: FixJob): number => suggestion?.location.start ?? -1;
  return [...jobsByKey.values()].toSorted((a, b) => getStartLine(b) - getStartLine(a));
}

export function hasOverlappingSuggestions(job: FixJob, otherJob: FixJob): boolean {
  const [location, otherLocation] = [job.suggestion?.location, otherJob.suggestion?.location];
  return (
    location !== undefined &&
    location.path === otherLocation?.path &&
    location.start <= otherLocation.end &&
    otherLocation.start <= location.end
  );
}

function findSuggestion({ location, suggestion }: NumberedFeedbackItem): SuggestionBlock | null {
  return location?.side === "head" && suggestion !== null ? { location, text: suggestion } : null;
}
