import { getHookIndexFile } from "#/lib/adapters/git/process.ts";
import {
  EmptyChangeError,
  EXIT_STATUS,
  type FailOnSeverity,
  getReviewExitStatus,
  UsageError,
} from "#/lib/cli/exit.ts";
import { resolveModelOption } from "#/lib/cli/model.ts";
import { createProgressLog, printReviewScope } from "#/lib/cli/progress.ts";
import { prepareSuggestions } from "#/lib/cli/review/apply-suggestions.ts";
import { REPORT_FORMATS } from "#/lib/cli/review/formats.ts";
import { startLiveProgress } from "#/lib/cli/review/live-progress.ts";
import { runReview } from "#/lib/cli/review/run-review.ts";
import { loadReviewInput } from "#/lib/cli/review-input/load-review-input.ts";
import type { ScopeOptions } from "#/lib/cli/review-input/target.ts";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import { replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import { repositoryKeys } from "#/lib/domain/policy/repository-keys.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { estimateReviewCost } from "#/lib/engine/panel/estimate-cost.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";

/** The keys are CLI flags. `skip` lists reviewers, and `apply` writes suggestions to the working tree. */
type ReviewOptions = ScopeOptions & {
  skip?: string;
  model?: string;
  maxUsd?: number;
  format?: keyof typeof REPORT_FORMATS;
  failOn: FailOnSeverity;
  apply?: boolean;
  cache: boolean;
};

export function runReviewCommand(args: string[], options: ReviewOptions): Promise<number> {
  return reviewChange(args, options).catch((error: unknown) => {
    // A hook also runs with nothing staged, as for `git commit --amend` or `pre-commit run --all-files`.
    if (!(error instanceof EmptyChangeError && options.staged && isInCommitHook())) throw error;
    console.error("tribunal: Nothing is staged, so nothing was reviewed");
    return EXIT_STATUS.PASS;
  });
}

async function reviewChange(args: string[], options: ReviewOptions): Promise<number> {
  const environment = readEnvironment();
  using input = await loadReviewInput(args, options, environment);
  const { title, brief, maskedRepository, workingCopy, range } = input;
  const policy = {
    ...resolveModelOption(input.policy, options.model),
    skip_reviewers: parseSkippedReviewers(input.policy, options.skip),
  };
  if (options.apply && !workingCopy)
    throw new UsageError(
      "--apply edits the working tree, so check the pull request out and review its branch",
    );
  const changedPaths = maskedRepository.change.map(({ path }) => path);
  const applySuggestions =
    options.apply && workingCopy && (await prepareSuggestions(workingCopy, range, changedPaths));

  const {
    maxUsd = policy.max_usd_per_iteration,
    cache: shouldUseCache,
    format = process.stdout.isTTY ? "text" : "md",
  } = options;
  const interruptController = new AbortController();
  process
    .once("SIGINT", () => interruptController.abort())
    .once("SIGTERM", () => interruptController.abort());
  const progressCleanup = new DisposableStack();
  const report = await runReview({ ...input, policy }, environment, {
    maxUsd,
    shouldUseCache,
    signal: interruptController.signal,
    onStart() {
      printReviewScope(title, brief, { estimate: estimateReviewCost(brief, policy), maxUsd });
      // The other formats go to a file or a program, so their failures need a permanent line on the terminal.
      if (format === "text" && process.stderr.isTTY)
        return progressCleanup.use(startLiveProgress(process.stderr)).onEvent;
      // pre-commit shows a hook's output only at the end, where the log would repeat each finding.
      return format === "text" && isInCommitHook() ? () => {} : createProgressLog(brief);
    },
  })
    .catch((error: unknown) => (interruptController.signal.aborted ? null : Promise.reject(error)))
    .finally(() => progressCleanup.dispose());
  if (!report) {
    console.error("tribunal: Cancelled, so the review is incomplete");
    return EXIT_STATUS.INCOMPLETE;
  }

  process.stdout.write(await REPORT_FORMATS[format](report, maskedRepository));
  for (const line of applySuggestions ? await applySuggestions(report.findings) : [])
    console.error(replaceControlCharacters(line));
  return getReviewExitStatus(report, options.failOn);
}

function isInCommitHook(): boolean {
  return Boolean(getHookIndexFile() || process.env.PRE_COMMIT);
}

function parseSkippedReviewers({ skip_reviewers }: Policy, skipOption = ""): Policy["skip_reviewers"] {
  const parseResult = repositoryKeys.skip_reviewers.safeParse([
    ...skip_reviewers,
    ...(skipOption.match(/[^\s,]+/g) ?? []),
  ]);
  if (parseResult.success) return parseResult.data;
  throw new UsageError(`--skip must be a proper subset of ${REVIEWERS.join(", ")}; received "${skipOption}"`);
}
