import type { Account, CommentBase, IssueComment, Pull, Reaction, ReviewComment } from "./entities.ts";
import { createValidationError } from "./errors.ts";
import type { GitHubState } from "./github-state.ts";

const MAX_BODY_LENGTH = 65_536;

export function findBodyError(body: string, { allowsBlank = false } = {}): string | undefined {
  if (body.length > MAX_BODY_LENGTH) return `Body is too long (maximum is ${MAX_BODY_LENGTH} characters)`;
  return allowsBlank || body.trim() ? undefined : "Body can't be blank";
}

export function createCommentBase(
  githubState: GitHubState,
  pull: Pull,
  author: Account,
  body: string,
): CommentBase {
  const timestamp = githubState.formatTimestamp();
  return {
    id: githubState.generateId(),
    pull,
    author,
    body,
    reactions: [],
    createdAt: timestamp,
    updatedAt: timestamp,
    lastEdit: null,
  };
}

export function addComment(
  githubState: GitHubState,
  pull: Pull,
  author: Account,
  body: string,
): IssueComment {
  validateBody(body);
  const comment = githubState.registerEntity<IssueComment>({
    kind: "IssueComment",
    ...createCommentBase(githubState, pull, author, body),
  });
  pull.comments.push(comment);
  pull.updatedAt = comment.createdAt;
  githubState.onEvent({ name: "issue_comment", action: "created", comment, sender: author });
  return comment;
}

export function editComment(
  githubState: GitHubState,
  comment: IssueComment | ReviewComment,
  body: string,
  sender: Account,
): void {
  validateBody(body);
  const extraPayloadFields = { changes: { body: { from: comment.body } } };
  comment.body = body;
  comment.updatedAt = githubState.formatTimestamp();
  comment.lastEdit = { editor: sender, editedAt: comment.updatedAt };
  comment.pull.updatedAt = comment.updatedAt;
  const eventFields =
    comment.kind === "IssueComment"
      ? ({ name: "issue_comment", comment } as const)
      : ({ name: "pull_request_review_comment", comment } as const);
  githubState.onEvent({ ...eventFields, action: "edited", sender, extraPayloadFields });
}

export function deleteComment(githubState: GitHubState, comment: IssueComment, sender: Account): void {
  const { pull } = comment;
  pull.comments = pull.comments.filter((candidate) => candidate !== comment);
  pull.updatedAt = githubState.formatTimestamp();
  githubState.unregisterEntity(comment);
  githubState.onEvent({ name: "issue_comment", action: "deleted", comment, sender });
}

export function addReaction(
  githubState: GitHubState,
  reactionSubject: CommentBase | Pull,
  author: Account,
  content: string,
): Reaction {
  const existingReaction = reactionSubject.reactions.find(
    (candidate) => candidate.author === author && candidate.content === content,
  );
  if (existingReaction) return existingReaction;
  const reaction: Reaction = { kind: "Reaction", id: githubState.generateId(), author, content };
  reactionSubject.reactions.push(reaction);
  return reaction;
}

function validateBody(body: string): void {
  const errorMessage = findBodyError(body);
  if (errorMessage) throw createValidationError("IssueComment", "body", errorMessage);
}
