import type { Commit } from "#/test/fakes/github/git/bare-repository.ts";
import { findCurrentAnchor } from "#/test/fakes/github/model/anchors.ts";
import { listCheckSuites } from "#/test/fakes/github/model/checks.ts";
import type {
  CheckRun,
  CommentBase,
  IssueComment,
  Repository,
  Review,
  Thread,
} from "#/test/fakes/github/model/entities.ts";
import { encodeNodeId } from "#/test/fakes/github/model/github-state.ts";
import { listVisibleComments } from "#/test/fakes/github/model/threads.ts";

export type ReviewSnapshot = ReturnType<typeof toReviewSnapshot>;
export type ThreadSnapshot = ReturnType<typeof toThreadSnapshot>;
export type CommentSnapshot = ReturnType<typeof toCommentSnapshot>;
export type CheckRunSnapshot = ReturnType<typeof toCheckRunSnapshot>;

export function toReviewSnapshot({ id, author, state, body, commit }: Review) {
  return { id, author: author.login, state, body, commit };
}

/** Returns a snapshot of `thread`. `id` is the node id, and `line` is null once the thread is outdated. */
export function toThreadSnapshot(thread: Thread) {
  const currentAnchor = findCurrentAnchor(thread);
  return {
    id: encodeNodeId(thread),
    path: thread.anchor.path,
    line: currentAnchor?.line ?? null,
    startLine: currentAnchor?.startLine ?? null,
    side: thread.anchor.side,
    resolved: thread.resolvedBy !== null,
    comments: listVisibleComments(thread).map(toCommentBaseSnapshot),
  };
}

export function toCommentSnapshot(comment: IssueComment) {
  return { id: comment.id, ...toCommentBaseSnapshot(comment) };
}

export function listCheckRunSnapshots(repository: Repository, sha: string): CheckRunSnapshot[] {
  const runs = listCheckSuites(repository, sha).flatMap((suite) => suite.runs);
  return runs.sort((a, b) => a.id - b.id).map(toCheckRunSnapshot);
}

/**
 * Returns a snapshot of a commit in `repository`. `author` is git's author name, which is the login for a commit
 * created by the fake.
 */
export function toCommitSnapshot(repository: Repository, { oid, message, parents, authorName }: Commit) {
  return { sha: oid, message, parents, author: authorName, verified: repository.verifiedCommits.has(oid) };
}

export function readFileAtCommit({ git }: Repository, commit: string, path: string) {
  const entry = git.findEntry(commit, path);
  const blob = entry?.type === "blob" && git.findObject(entry.sha);
  return blob ? { content: blob.content, mode: entry.mode } : null;
}

function toCheckRunSnapshot({ name, status, conclusion, output: { title, summary } }: CheckRun) {
  return { name, status, conclusion, title, summary };
}

function toCommentBaseSnapshot({ author, body, reactions }: CommentBase) {
  return { author: author.login, body, reactions: reactions.map((reaction) => reaction.content) };
}
