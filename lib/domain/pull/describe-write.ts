import { formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";
import type { CheckContent, GitHubWrite, ReviewWrite } from "./write.ts";

const LABEL_BY_REVIEW_EVENT = {
  APPROVE: "Approve",
  COMMENT: "Post a review that comments",
  REQUEST_CHANGES: "Request changes",
};

const LABEL_BY_CONCLUSION: Record<NonNullable<CheckContent["conclusion"]>, string> = {
  success: "Pass the check",
  failure: "Fail the check",
  action_required: "Mark the check as needing action",
  neutral: "Mark the check as neutral",
  skipped: "Skip the check",
  cancelled: "Cancel the check",
};

/** Describes `write` in one line of plain text in the imperative, which suits both pending and sent writes. */
export function describeWrite(write: GitHubWrite): string {
  switch (write.kind) {
    case "review":
      return describeReview(write);
    case "create-commits":
      return `Create ${formatCountWithNoun(write.commits.length, "commit")}`;
    case "move-branch":
      return `Push ${write.sha.slice(0, 7)} to ${write.branch}`;
    case "merge":
      return `Merge ${write.head.slice(0, 7)}, by ${write.method}`;
    case "enqueue":
      return "Join the merge queue";
    case "dequeue":
      return "Leave the merge queue";
    case "discard-review":
      return "Discard an unfinished draft review";
    case "dismiss-review":
      return `Dismiss Tribunal's earlier review: ${write.message}`;
    case "resolve-thread":
      return write.resolved ? "Resolve a thread" : "Reopen a thread";
    case "react":
      return "React to a comment";
    case "comment":
      return write.inThreadOf === null ? "Post a comment" : "Reply in a thread";
    case "summary":
      return "Update the summary comment";
    case "clear-request":
      return `Clear the request by ${write.request.kind} ${write.request.name}`;
    case "check":
      return `${write.conclusion ? LABEL_BY_CONCLUSION[write.conclusion] : "Start the check"}: ${write.title}`;
  }
}

function describeReview({ event, comments, replies }: ReviewWrite): string {
  const contentDescriptions = [
    ...(comments.length > 0 ? [formatCountWithNoun(comments.length, "inline comment")] : []),
    ...(replies.length > 0 ? [`a reply in ${formatCountWithNoun(replies.length, "thread")}`] : []),
  ];
  return (
    LABEL_BY_REVIEW_EVENT[event] +
    (contentDescriptions.length > 0 ? `, with ${contentDescriptions.join(" and ")}` : "")
  );
}
