import type { FeedbackItem } from "./feedback.ts";

const MAX_SUBJECT_LENGTH = 72;

export function buildCommitMessage(subject: string, feedbackItems: FeedbackItem[]): string {
  const sourceLines = [...new Set(feedbackItems.map(({ url }) => formatSourceLine(url)))];
  return `${sanitizeSubject(subject)}\n\n${sourceLines.join("\n")}`;
}

/**
 * After a restore, the line with `url` identifies the feedback that a pushed commit answers, so its format must not
 * change.
 */
export function formatSourceLine(url: string): string {
  return `In answer to ${url}`;
}

/**
 * Strips issue references, mentions and CI directives from `subject`, because GitHub interprets them in commit
 * messages.
 */
export function sanitizeSubject(subject: string): string {
  // Strip characters first, because removing one can join the remaining text into a directive.
  const strippedSubject = subject.replace(/[@#]/g, "").replace(/[\p{Cc}\p{Cf}]/gu, " ");
  const sanitizedSubject = (
    /skip|no[\s_-]*ci/i.test(strippedSubject) ? strippedSubject.replace(/[[\]*]/g, " ") : strippedSubject
  )
    .split(/\s+/)
    .filter((word) => word !== "" && !/:\/\/|\/(?:issues|pull)\/\d/.test(word))
    .join(" ")
    .replace(/(GH)-(?=\d)/gi, "$1 ")
    .replace(/(-by|skip-checks)[ :]*:/gi, "$1")
    .replace(/^(fixup|squash|amend)!+/, "$1");
  return [...sanitizedSubject].slice(0, MAX_SUBJECT_LENGTH).join("") || "Address review feedback";
}
