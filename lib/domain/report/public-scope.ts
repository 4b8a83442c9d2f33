import { describeUnreadReason, type ReasonCode, splitUnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import type { ReviewScope, ScopedFile } from "./report.ts";

/** A file in the JSON of the API and the CLI, where `reason` is English text. */
export type PublicFile = Omit<ScopedFile, "reason"> & {
  reason: string | null;
  reasonCode: ReasonCode | null;
  reasonDetail?: string;
};

export type PublicScope = Omit<ReviewScope, "files"> & { files: PublicFile[] };

export function toPublicFile(file: ScopedFile): PublicFile {
  if (!file.reason) return { ...file, reasonCode: null };
  const { code, detail } = splitUnreadReason(file.reason);
  return {
    ...file,
    reason: describeUnreadReason(code),
    reasonCode: code,
    ...(detail && { reasonDetail: detail }),
  };
}

export function toPublicScope(scope: ReviewScope): PublicScope {
  return { ...scope, files: scope.files.map(toPublicFile) };
}
