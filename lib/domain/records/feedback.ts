import type { FeedbackAnswer } from "#/lib/domain/respond/feedback.ts";

/** A stored `FeedbackAnswer`. The SHA of its commit is in the effect that created the commit. */
export type FeedbackRow = FeedbackAnswer & { id: number; pullId: number; iterationId: number };
