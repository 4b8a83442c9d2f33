/** `message` is one line, can be shown to users, and never contains a token. */
export class GitError extends Error {
  override name = "GitError";

  constructor(message: string, options?: ErrorOptions) {
    super(message.replace(/\p{Cc}+/gu, " ").trim(), options);
  }
}

/**
 * Builds the error of a failed `command` from the first error line in `stderr`, which states the cause. Later lines are
 * secondary errors and hints.
 */
export function parseGitError(command: string, stderr: string): GitError {
  if (/lazy fetching disabled|promisor remote/.test(stderr)) {
    return new GitError(
      "This partial clone lacks files that the change needs; run git fetch --refetch --no-filter origin",
    );
  }
  const safeDirectoryCommand = /^\tgit config --global --add safe\.directory .+/m.exec(stderr)?.[0];
  if (safeDirectoryCommand)
    return new GitError(
      `This repository belongs to another user; if you trust it, run${safeDirectoryCommand}`,
    );
  const cause = /^(?:fatal|error): (.+)/m.exec(stderr)?.[1] ?? stderr.trim().split("\n")[0];
  return new GitError(`git ${command} failed: ${cause || "stderr is empty"}`);
}

/** Two commits have no common ancestor. Not retryable. */
export class UnrelatedCommitsError extends GitError {}

/** A change or a file exceeds a size limit. Not retryable. */
export class SizeLimitError extends GitError {}

/** An argument is invalid regardless of the repository's contents. */
export class InvalidGitArgumentError extends GitError {}

/**
 * A read from a mirror failed. A mirror has all objects, so this is a retryable error and never means that a file is
 * absent.
 */
export class CorruptMirrorError extends GitError {}

/** Returns whether the caller may continue after `error`, as after an invalid argument or in a partial clone. */
export function isIgnorableGitError(error: unknown): error is GitError {
  return error instanceof GitError && !(error instanceof CorruptMirrorError);
}

/** Returns null if `error` is ignorable, as for a file that a partial clone lacks, and otherwise rethrows it. */
export function toNullIfIgnorable(error: unknown): null {
  if (isIgnorableGitError(error)) return null;
  throw error;
}
