import type { StageFailure } from "#/lib/domain/report/report.ts";
import { decideResponse } from "#/lib/domain/respond/action.ts";
import { buildCommitMessage } from "#/lib/domain/respond/commit-message.ts";
import type { FeedbackAnswer, FeedbackItem, FixCommit } from "#/lib/domain/respond/feedback.ts";
import { splitIntoBatches } from "#/lib/engine/agent/stage.ts";
import { type NumberedFeedbackItem, runAssessor } from "./assessor.ts";
import { createFixerContext, type FixerContext, type FixerContextOptions } from "./fixer-context.ts";
import { applySuggestion, type FixResult, generateFix } from "./generate-fix.ts";
import { type FixJob, hasOverlappingSuggestions, planFixJobs } from "./jobs.ts";
import { overlayRewrites } from "./rewrites.ts";
import { buildSuggestedPatch } from "./suggested-patch.ts";

export type FixerRequest = FixerContextOptions & {
  feedbackItems: FeedbackItem[];
  /** Whether fixes can be pushed. If false, as on a fork, they are posted as suggested patches. */
  canPush: boolean;
};

export type FixerResult = { answers: FeedbackAnswer[]; commits: FixCommit[]; failures: StageFailure[] };

/** A feedback item and its current answer. Items with the same `topic` are fixed together. */
type FeedbackEntry = { feedbackItem: NumberedFeedbackItem; answer: FeedbackAnswer; topic: string };

const COMMENTS_PER_BATCH = 10;

/** Returns the replies and commits for `request.feedbackItems`, without accessing GitHub or the database. */
export async function runFixer(request: FixerRequest): Promise<FixerResult> {
  const fixerContext = createFixerContext(request);
  const feedbackEntries = await assessFeedback(fixerContext, request);
  const commits: FixCommit[] = [];
  const answerUpdatesByKey = new Map<string, Partial<FeedbackAnswer>>();

  const committedJobs: FixJob[] = [];
  let maskedRepository = request.maskedRepository;
  const runFixJob = async (job: FixJob, task: string): Promise<FixResult> => {
    if (!job.suggestion) return generateFix(fixerContext, maskedRepository, job.feedbackItems, task);
    if (committedJobs.some((committedJob) => hasOverlappingSuggestions(job, committedJob)))
      return { failure: "Another suggestion changes the same lines." };
    return applySuggestion(fixerContext, maskedRepository, job.feedbackItems, job.suggestion, task);
  };

  for (const [index, job] of planFixJobs(
    feedbackEntries.filter(({ answer }) => answer.action === "FIX"),
  ).entries()) {
    const { feedbackItems } = job;
    const fixResult = await runFixJob(job, String(index + 1));
    if ("failure" in fixResult) {
      for (const { key } of feedbackItems)
        answerUpdatesByKey.set(key, { failure: fixResult.failure, reply: "" });
      continue;
    }
    const suggestedPatch = request.canPush ? null : await buildSuggestedPatch(maskedRepository, fixResult);
    for (const { key, number } of feedbackItems) {
      answerUpdatesByKey.set(key, {
        reply: fixResult.repliesByNumber.get(number) ?? "",
        offer: suggestedPatch,
        commitIndex: suggestedPatch ? null : commits.length,
      });
    }
    if (suggestedPatch) continue;
    commits.push({
      message: buildCommitMessage(fixResult.commitSubject, feedbackItems),
      patches: fixResult.patches,
    });
    committedJobs.push(job);
    maskedRepository = overlayRewrites(maskedRepository, fixResult.rewrites);
  }
  const answers = feedbackEntries.map(({ answer }) => ({ ...answer, ...answerUpdatesByKey.get(answer.key) }));
  return { answers, commits, failures: fixerContext.failures };
}

/** Assesses the comments among `feedbackItems`. A command or a failed check always requests a fix. */
async function assessFeedback(
  fixerContext: FixerContext,
  { feedbackItems, maskedRepository, policy }: FixerRequest,
): Promise<FeedbackEntry[]> {
  const numberedItems = feedbackItems.map((item, index) => ({ ...item, number: index + 1 }));
  const batches = splitIntoBatches(
    numberedItems.filter(({ kind }) => kind === "comment"),
    COMMENTS_PER_BATCH,
  );
  const assessedItems = (
    await Promise.all(
      batches.map((batch, index) =>
        runAssessor(fixerContext.createStageContext(maskedRepository), batch, String(index + 1)),
      ),
    )
  ).flat();

  return numberedItems.map((feedbackItem) => {
    const emptyAnswer: FeedbackAnswer = {
      key: feedbackItem.key,
      appraisal: null,
      action: null,
      yielded: false,
      reply: "",
      failure: null,
      commitIndex: null,
      offer: null,
    };
    if (feedbackItem.kind !== "comment")
      return { feedbackItem, topic: feedbackItem.body, answer: { ...emptyAnswer, action: "FIX" } };
    const matchingItem = assessedItems.find((assessedItem) => assessedItem?.item === feedbackItem);
    if (!matchingItem)
      return {
        feedbackItem,
        topic: feedbackItem.key,
        answer: { ...emptyAnswer, failure: fixerContext.getLastFailureReason() },
      };
    const { assessment, reply, topic } = matchingItem;
    return {
      feedbackItem: { ...feedbackItem, assessorReasoning: assessment.reasoning },
      topic: topic.toLowerCase() || feedbackItem.key,
      answer: {
        ...emptyAnswer,
        appraisal: assessment,
        reply,
        ...decideResponse(feedbackItem, assessment, policy.yield_after),
      },
    };
  });
}
