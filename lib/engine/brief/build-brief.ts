import type { GitSnapshot } from "#/lib/adapters/git/snapshot.ts";
import { maskSecrets } from "#/lib/adapters/secret-scanning/mask.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import type { FileChange } from "#/lib/domain/diff/change.ts";
import type { UnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import type { RawFinding } from "#/lib/domain/findings/finding.ts";
import type { Lesson } from "#/lib/domain/findings/lesson.ts";
import { selectLessons } from "#/lib/domain/findings/select-lessons.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import type { ScopedFile } from "#/lib/domain/report/report.ts";
import type { Guidance } from "#/lib/domain/rules/guidance.ts";
import { NO_TICKETS, type TicketSelection } from "#/lib/domain/tickets/ticket.ts";
import type { Brief } from "./brief.ts";
import { collectToolEvidence } from "./evidence.ts";
import type { LoadedChange } from "./masked-repository.ts";
import { createRelatedCodeLoader } from "./related-code.ts";
import { renderContext } from "./render-context.ts";
import { type IncrementalDiff, renderParts } from "./render-parts.ts";
import { loadRules } from "./rules/load-rules.ts";
import { type DesignDocuments, findDesign } from "./spec.ts";
import { renderTickets } from "./tickets.ts";

export type BriefRequest = {
  change: LoadedChange;
  pullMetadata: PullMetadata;
  policy: Policy;
  /** The snapshot from which rule files and skills are loaded. The change's author must not control it. */
  ruleSnapshot: GitSnapshot;
  /** The accepted lessons of the repository and its account, not filtered by path. */
  lessons?: Lesson[];
  omittedLessons?: Guidance[];
  /** A promise, so that tickets load concurrently with the retrieval of related code. */
  tickets?: Promise<TicketSelection>;
  design?: DesignDocuments;
  task?: string;
  /** The total tokens of related code. Overrides the policy's budget for each part. */
  relatedCodeTokenBudget?: number;
  /** The state of the previous review. Absent in the first iteration. */
  previousReview?: Pick<Brief, "firstNumber" | "known" | "knownNotes" | "recheck"> & {
    incrementalDiff: IncrementalDiff;
    previousEvidence?: RawFinding[];
  };
};

export async function buildBrief({
  change,
  policy,
  previousReview,
  task,
  tickets = Promise.resolve(NO_TICKETS),
  ...request
}: BriefRequest): Promise<Brief> {
  const incrementalDiff = previousReview?.incrementalDiff ?? {
    files: change.maskedRepository.change,
    revertedFiles: [],
    newLines: null,
  };
  const knownFindings = previousReview?.known ?? [];
  const paths = change.maskedRepository.change.map(({ path }) => path);
  // A file that is moved out of a rule's paths is still reviewed by that rule.
  const rulePaths = [
    ...new Set(change.maskedRepository.change.flatMap(({ path, oldPath }) => [path, oldPath])),
  ];
  const [pullMetadata, rules, design, renderedParts, renderedTickets] = await Promise.all([
    maskStrings(request.pullMetadata),
    loadRules(request.ruleSnapshot, rulePaths, policy),
    maskStrings(request.design).then(
      (requestedDesign) =>
        requestedDesign ??
        findDesign(change.maskedRepository.head, policy.spec_folder, paths, request.pullMetadata),
    ),
    renderParts(
      incrementalDiff,
      createRelatedCodeLoader(change, incrementalDiff, policy, request.relatedCodeTokenBudget),
    ),
    tickets.then(renderTickets),
  ]);
  const files = [
    ...change.maskedRepository.change.map((file) => toScopedFile(file, null)),
    ...change.unreadFiles.map(({ file, reason }) => toScopedFile(file, reason)),
  ];
  const currentTask = task ? await maskSecrets(task) : null;
  const { lessons, guidance: lessonGuidance } = selectLessons(request.lessons ?? [], {
    paths: rulePaths,
    getText: () =>
      [
        pullMetadata.title,
        ...change.maskedRepository.change.flatMap(({ hunks }) =>
          hunks.flatMap(({ lines }) => lines.map(({ text }) => text)),
        ),
      ].join("\n"),
  });

  return {
    context: renderContext({
      pullMetadata,
      files,
      rules: rules.text,
      lessons,
      tickets: renderedTickets.text,
      design,
      task: currentTask,
      knownFindings,
    }),
    ...renderedParts,
    privateTicketIds: renderedTickets.privateIds,
    customReviewers: rules.customReviewers,
    evidence: await collectToolEvidence(
      change,
      incrementalDiff,
      pullMetadata.checks,
      previousReview?.previousEvidence ?? [],
    ),
    scope: {
      files,
      hunks: [...incrementalDiff.files, ...incrementalDiff.revertedFiles].reduce(
        (sum, { hunks }) => sum + hunks.length,
        0,
      ),
      spec: design.spec?.path ?? null,
      tasks: design.tasks?.path ?? null,
      task: currentTask,
      ...rules.scope,
      lessons,
      guidance: [
        ...renderedTickets.guidance,
        ...rules.scope.guidance,
        ...lessonGuidance,
        ...(request.omittedLessons ?? []),
      ],
    },
    firstNumber: previousReview?.firstNumber ?? 1,
    known: knownFindings,
    knownNotes: previousReview?.knownNotes,
    newLines: incrementalDiff.newLines,
    recheck: previousReview?.recheck ?? { findings: [], messages: [] },
  };
}

export function toScopedFile(
  { path, oldPath, status, hunks, conversion }: FileChange,
  reason: UnreadReason | null,
): ScopedFile {
  const countLines = (kind: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.kind === kind).length, 0);
  return {
    path,
    ...(status === "renamed" && { oldPath }),
    status,
    additions: countLines("added"),
    deletions: countLines("removed"),
    read: reason === null,
    reason,
    ...(reason === null && conversion && { conversion }),
  };
}
