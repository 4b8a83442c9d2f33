import { posix } from "node:path";
import type { PartFile } from "#/lib/domain/diff/risk.ts";
import { type PanelReviewer, REVIEWERS } from "#/lib/domain/findings/finding.ts";
import { EFFORT_SETTINGS_BY_LEVEL, type EffortSettings } from "#/lib/domain/policy/effort.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { SkippedReviewer } from "#/lib/domain/report/report.ts";
import { type SelectedCustomReviewer, selectCustomReviewers } from "#/lib/domain/rules/custom-reviewers.ts";
import { createRuleFileLocator } from "#/lib/domain/rules/locate.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import type { ReviewerFields } from "./combined-reviewer.ts";

export type ReviewerSelection = { reviewers: PanelReviewer[]; skippedReviewers: SkippedReviewer[] };

/** The limit on the sum of added and removed lines, so one edited line counts as 2. */
const MAX_SMALL_PUSH_LINES = 20;

const MARKUP_EXTENSION_PATTERN = /\.(?:md|markdown|rst|adoc)$/i;
const DOCS_DIRECTORY_PATTERN = /^(?:docs?|documentation)\//i;
const PROJECT_DOCUMENT_PATTERN =
  /^(?:readme|changelog|changes|history|news|licen[cs]e|notice|authors|code_of_conduct)(?:\.(?:md|markdown|rst|adoc|txt))?$/i;
/** Matches the paths of prompts, templates and configuration, which are not documentation. */
const INSTRUCTION_PATH_PATTERN =
  /prompt|agent|skill|instruction|persona|template|rules|claude|gemini|copilot|cursor|llm|(?:^|\/)\./i;

export function selectReviewers(brief: Brief, policy: Policy): ReviewerSelection {
  const { reviewers, skippedReviewers } = selectBuiltInReviewers(brief, policy);
  const customRoles = listCustomReviewers(brief, brief.partFiles?.flat() ?? []).map(({ role }) => role);
  return { reviewers: [...reviewers, ...customRoles], skippedReviewers };
}

/**
 * Selects the reviewers that `policy` enables. A documentation-only change skips only the performance reviewer, because
 * it can still be wrong, leak a secret or miss a requirement. If any file's type is uncertain, all reviewers run.
 */
function selectBuiltInReviewers({ scope, newLines, parts }: Brief, policy: Policy): ReviewerSelection {
  const enabledReviewers = REVIEWERS.filter((reviewer) => !policy.skip_reviewers.includes(reviewer));
  const paths = scope.files
    .filter(
      ({ path, read: isRead }) => isRead && (newLines?.some((newRange) => newRange.path === path) ?? true),
    )
    .flatMap(({ path, oldPath }) => [path, oldPath ?? path]);
  const documentationReviewers = enabledReviewers.filter((reviewer) => reviewer !== "performance");
  const isDocumentationOnly =
    parts.length > 0 && paths.length > 0 && paths.every((path) => isDocumentation(path, policy));
  if (
    !isDocumentationOnly ||
    documentationReviewers.length === 0 ||
    documentationReviewers.length === enabledReviewers.length
  )
    return { reviewers: enabledReviewers, skippedReviewers: [] };
  return {
    reviewers: documentationReviewers,
    skippedReviewers: [{ reviewer: "performance", reason: "Only documentation changed." }],
  };
}

/** The custom reviewers for `files`. A renamed file also matches by its old path. */
export function listCustomReviewers(
  { scope, customReviewers = [] }: Brief,
  files: PartFile[],
): SelectedCustomReviewer[] {
  const paths = new Set(files.map(({ path }) => path));
  const oldPaths = scope.files.flatMap(({ path, oldPath }) => (paths.has(path) && oldPath) || []);
  return selectCustomReviewers(customReviewers, [...paths, ...oldPaths]);
}

/** Whether one combined reviewer replaces the selected reviewers. False if only one is selected. */
function shouldCombineReviewers(brief: Brief, policy: Policy): boolean {
  const { parts, pushedLineCount = Number.POSITIVE_INFINITY } = brief;
  const isSmallPush = parts.length === 1 && pushedLineCount <= MAX_SMALL_PUSH_LINES;
  return isSmallPush && selectBuiltInReviewers(brief, policy).reviewers.length > 1;
}

/** One entry for each built-in reviewer that reads a part, with the fields that it covers. */
export function listReviewerFields(brief: Brief, policy: Policy): ReviewerFields[] {
  const { reviewers } = selectBuiltInReviewers(brief, policy);
  return shouldCombineReviewers(brief, policy)
    ? [reviewers as ReviewerFields]
    : reviewers.map((reviewer) => [reviewer]);
}

/**
 * Returns the tool turn limits. All roles of an iteration use the same ones, because the shared system prompt
 * contains them.
 */
export function getToolTurns(brief: Brief, policy: Policy): EffortSettings["toolTurns"] {
  const { toolTurns, smallPushToolTurns } = EFFORT_SETTINGS_BY_LEVEL[policy.effort];
  return shouldCombineReviewers(brief, policy) ? smallPushToolTurns : toolTurns;
}

export function isDocumentation(path: string, policy: Policy): boolean {
  const name = posix.basename(path);
  const isInstructionFile =
    INSTRUCTION_PATH_PATTERN.test(path) ||
    createRuleFileLocator(policy)(path) !== null ||
    policy.skill_folders.some((directory) => path.startsWith(`${directory}/`));
  return (
    !isInstructionFile &&
    (PROJECT_DOCUMENT_PATTERN.test(name) ||
      (DOCS_DIRECTORY_PATTERN.test(path) && MARKUP_EXTENSION_PATTERN.test(name)))
  );
}
