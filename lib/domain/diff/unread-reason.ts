/** The keys are stored in each iteration's scope and published as `reasonCode`, so renaming one needs a migration. */
const DESCRIPTION_BY_REASON_CODE = {
  ignored: "ignored by the policy",
  binary: "binary",
  lfs_pointer: "Git LFS object",
  submodule: "submodule",
  lock_file: "lock file",
  generated: "generated",
  vendored: "vendored",
  minified: "minified",
  large_data: "data file that is too large to read in full",
  untracked: "not tracked by git",
};

/** Why a lock file has no dependency list. The keys are stored too, but each is published as `lock_file`. */
const DETAIL_BY_LOCK_FILE_FAILURE = {
  lock_file_unsupported: "unsupported format",
  lock_file_invalid: "parse error",
  lock_file_too_large: "too large to summarize",
};

export type ReasonCode = keyof typeof DESCRIPTION_BY_REASON_CODE;
export type LockFileFailure = keyof typeof DETAIL_BY_LOCK_FILE_FAILURE;

/** Why a changed file is not shown to the model. */
export type UnreadReason = ReasonCode | LockFileFailure;

export const REASON_CODES = Object.keys(DESCRIPTION_BY_REASON_CODE) as ReasonCode[];

export function splitUnreadReason(reason: UnreadReason): { code: ReasonCode; detail?: string } {
  return isLockFileFailure(reason)
    ? { code: "lock_file", detail: DETAIL_BY_LOCK_FILE_FAILURE[reason] }
    : { code: reason };
}

export function describeUnreadReason(reason: UnreadReason): string {
  const { code, detail } = splitUnreadReason(reason);
  return detail ? `${DESCRIPTION_BY_REASON_CODE[code]}, ${detail}` : DESCRIPTION_BY_REASON_CODE[code];
}

function isLockFileFailure(reason: UnreadReason): reason is LockFileFailure {
  return Object.hasOwn(DETAIL_BY_LOCK_FILE_FAILURE, reason);
}
