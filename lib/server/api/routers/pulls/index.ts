import { getFileDiff } from "./diff.ts";
import { listChangedFiles } from "./files.ts";
import { findPull } from "./find.ts";
import { getPull } from "./get.ts";
import { getIteration } from "./iteration.ts";
import { getCommitPatch } from "./patch.ts";
import { downloadReport } from "./report.ts";
import { getReviewStatus } from "./review-status.ts";
import { getLongText } from "./text.ts";
import { getTranscript } from "./transcript.ts";

export const pulls = {
  find: findPull,
  reviewStatus: getReviewStatus,
  get: getPull,
  iteration: getIteration,
  transcript: getTranscript,
  files: listChangedFiles,
  diff: getFileDiff,
  patch: getCommitPatch,
  report: downloadReport,
  text: getLongText,
};
