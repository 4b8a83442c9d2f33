import type { CommentAnchor } from "#/lib/domain/diff/anchor.ts";
import type { Decision } from "#/lib/domain/findings/decision.ts";
import type { MergeMethod } from "#/lib/domain/merge/inputs.ts";
import type { FixCommit } from "#/lib/domain/respond/feedback.ts";
import type { ReviewRequest } from "./snapshot.ts";

export type CheckContent = {
  /** Null while the check run is in progress. */
  conclusion: "success" | "failure" | "action_required" | "neutral" | "skipped" | "cancelled" | null;
  title: string;
  summary: string;
};

export type ReviewWrite = {
  kind: "review";
  head: string;
  event: Decision;
  body: string;
  comments: { anchor: CommentAnchor; body: string }[];
  replies: { threadId: string; body: string }[];
};

/**
 * Every GitHub mutation that Tribunal can apply to a pull request. Effects store these keys. `resolved` is the desired
 * state of the thread, `from` is the SHA that the branch is expected to be at, and `inThreadOf` is the id of the first
 * comment of the thread to reply in.
 */
export type GitHubWrite =
  | ReviewWrite
  | { kind: "create-commits"; parent: string; commits: FixCommit[] }
  | { kind: "move-branch"; branch: string; from: string; sha: string }
  | { kind: "merge"; head: string; method: MergeMethod }
  | { kind: "enqueue"; nodeId: string; head: string }
  | { kind: "dequeue"; nodeId: string }
  | { kind: "discard-review"; reviewId: number }
  | { kind: "dismiss-review"; reviewId: number; message: string }
  | { kind: "resolve-thread"; threadId: string; resolved: boolean }
  | { kind: "react"; subjectId: string }
  | { kind: "comment"; body: string; inThreadOf: number | null }
  | { kind: "summary"; body: string }
  | { kind: "clear-request"; request: ReviewRequest }
  | ({ kind: "check"; head: string; detailsUrl: string } & CheckContent);

/** Excludes `create-commits`, which also needs file contents from git. */
export type SelfContainedWrite = Exclude<GitHubWrite, { kind: "create-commits" }>;
