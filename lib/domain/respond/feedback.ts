import type { CommentAnchor } from "#/lib/domain/diff/anchor.ts";
import type { CodeLocation } from "#/lib/domain/diff/change.ts";
import type { FilePatch } from "#/lib/domain/diff/splice.ts";

/** The input of a respond iteration: a reviewer's comment, a `fix` command, or a CI failure on Tribunal's commit. */
export type FeedbackItem = {
  /** A stable id, so that the item is answered once. */
  key: string;
  /** `order` is a `fix` command. */
  kind: "comment" | "order" | "ci";
  author: string;
  body: string;
  /** The lines of the comment's suggestion block, each with its `\n`. */
  suggestion: string | null;
  url: string;
  /** Null if the item has no known code location. */
  location: CodeLocation | null;
  threadId: string | null;
  /** The preceding comments of the thread or dispute, oldest first. */
  earlier: { author: string; body: string }[];
  /** The number of Tribunal's disagreements in this thread or, outside a thread, with `author`. */
  disagreements: number;
};

export const COMMENT_KINDS = [
  "security",
  "correctness",
  "bug",
  "performance",
  "best_practice",
  "style",
  "unclear",
  "subjective",
  "design_dispute",
  "not_for_us",
  "other",
] as const;

/** The model's assessment of a comment. `selectResponseAction` derives the action from it. */
export type FeedbackAssessment = {
  kind: (typeof COMMENT_KINDS)[number];
  /** Whether the comment's claim about the code is true. */
  holds: boolean;
  gainPercent: number;
  benefit: number; // For a best practice, from 1 (negligible) to 10, like `effort`.
  effort: number;
  isProjectStandard: boolean;
  isTrivial: boolean;
  /** Whether the comment repeats a point that Tribunal has already disputed. */
  insists: boolean;
  reasoning: string;
};

export type FeedbackAction = "FIX" | "DISCUSS" | "ASK" | "ACKNOWLEDGE" | "IGNORE";

/** A patch for a user to commit, offered if Tribunal cannot push to the branch. */
export type SuggestedPatch = { suggestions: { anchor: CommentAnchor; code: string }[]; diff: string };

export type FeedbackAnswer = {
  key: string;
  appraisal: FeedbackAssessment | null; // The stored key of the model's assessment.
  /** Null if the comment could not be assessed. */
  action: FeedbackAction | null;
  /** Whether `action` became FIX because the number of disagreements reached `yield_after`. */
  yielded: boolean;
  reply: string;
  /** The reason why the fix or the assessment failed. */
  failure: string | null;
  /** The index of the fix in the iteration's `commits`. */
  commitIndex: number | null;
  offer: SuggestedPatch | null; // The stored key of the patch that replaces a push.
};

export type FixCommit = { message: string; patches: FilePatch[] };
