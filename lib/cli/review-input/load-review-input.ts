import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { formatBranchFetchHint } from "#/lib/adapters/git/commits.ts";
import { maskSecrets } from "#/lib/adapters/secret-scanning/mask.ts";
import { prestartThreads } from "#/lib/adapters/syntax/threads.ts";
import { createTrackers } from "#/lib/adapters/trackers/tracker.ts";
import { EmptyChangeError, UsageError } from "#/lib/cli/exit.ts";
import { resolveLocalTarget } from "#/lib/cli/review-input/local-target.ts";
import { readDesign } from "#/lib/cli/review-input/read-design.ts";
import type { ReviewTarget, ScopeOptions } from "#/lib/cli/review-input/target.ts";
import { formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";
import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { describeLockViolation } from "#/lib/domain/policy/locks.ts";
import { describeProblems, parsePolicy } from "#/lib/domain/policy/parse.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { listGuidanceNotices } from "#/lib/domain/rules/guidance.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import { type BriefRequest, buildBrief } from "#/lib/engine/brief/build-brief.ts";
import {
  type LoadedChange,
  loadChange,
  type MaskedRepository,
  overlayDocuments,
} from "#/lib/engine/brief/masked-repository.ts";
import { listPolicyNotices } from "#/lib/engine/brief/notices.ts";
import type { Environment } from "#/lib/server/config/environment.ts";
import { readInstancePolicy } from "#/lib/server/config/instance-policy.ts";

export type LocalReviewInput = Pick<ReviewTarget, "workingCopy" | "range"> & {
  title: string;
  brief: Brief;
  maskedRepository: MaskedRepository;
  policy: Policy;
  notices: string[];
};

const GIT_ADD_HINT = 'Pass --untracked to include new files, or "git add" them';
const PULL_URL_PATTERN = /^(https?:\/\/|[\w-]+(\.[\w-]+)+\/[\w.-]+\/[\w.-]+\/pull\/\d)/i;

/**
 * Resolves the command-line `args` and `options` to the panel's input. Disposing of the result removes its temporary
 * files.
 */
export async function loadReviewInput(
  args: string[],
  options: ScopeOptions,
  environment: Environment,
): Promise<LocalReviewInput & Disposable> {
  prestartThreads();
  using cleanup = new DisposableStack();
  const target = await resolveReviewTarget(args, options, environment, cleanup);
  const input = await loadTargetInput(target, args, options, environment, async () => undefined);
  const resources = cleanup.move();
  return { ...input, [Symbol.dispose]: () => resources.dispose() };
}

/** `args` appear only in error messages. `loadPreviousReview` returns undefined for a first review. */
export async function loadTargetInput<PreviousReview extends BriefRequest["previousReview"]>(
  target: ReviewTarget,
  args: string[],
  options: ScopeOptions,
  environment: Environment,
  loadPreviousReview: (change: LoadedChange, policy: Policy) => Promise<PreviousReview>,
): Promise<LocalReviewInput & { change: LoadedChange; previousReview: PreviousReview }> {
  const { repository, range, pullMetadata, rulesCommit, untrackedPaths, excludedEditCount, workingCopy } =
    target;
  const rulesSnapshot = repository.getSnapshot(rulesCommit ? { commit: rulesCommit } : null);

  // An invalid policy file must not prevent reviewing the change that fixes it.
  const policyFileResult = parsePolicy((await rulesSnapshot.readFile(POLICY_FILE)) ?? "", "repository");
  const effectivePolicy = resolvePolicy({
    instance: readInstancePolicy(environment.policyFile),
    file: policyFileResult.ok ? policyFileResult.values : {},
  });
  const policy = { ...effectivePolicy.policy, effort: options.effort ?? effectivePolicy.policy.effort };
  const policyErrors = policyFileResult.ok ? [] : describeProblems(POLICY_FILE, policyFileResult.problems);

  const change = await loadChange(repository, { ...range, rulesCommit }, policy.ignore_paths);
  if (change.maskedRepository.change.length + change.unreadFiles.length === 0) {
    const pathsSuffix = range.paths ? ` under ${args.join(", ")}` : "";
    const hint = await getEmptyChangeHint(args, options, target);
    throw new EmptyChangeError(
      `Nothing to review in ${pullMetadata.title}${pathsSuffix}: the change is empty${hint ? `. ${hint}` : ""}`,
    );
  }
  const isPolicyChanged = change.maskedRepository.change.some(({ path }) => path === POLICY_FILE);
  if (policyErrors.length > 0 && !isPolicyChanged) throw new UsageError(policyErrors.join("\n"));

  const designDocuments =
    options.spec === undefined ? undefined : await readDesign(options.spec, options.C ?? ".");
  const previousReview = await loadPreviousReview(change, policy);
  const brief = await buildBrief({
    previousReview,
    change,
    pullMetadata,
    policy,
    ruleSnapshot: rulesSnapshot,
    design: designDocuments,
    tickets: target.loadTickets({
      policy,
      getTrackers: async () => createTrackers(environment.trackers.configs),
    }),
    task: options.task,
    relatedCodeTokenBudget: options.budget,
  });
  const reason = "untracked";
  brief.scope.files.push(
    ...(range.target === "worktree" ? untrackedPaths : []).map(
      (path) => ({ path, status: "added", additions: 0, deletions: 0, read: false, reason }) as const,
    ),
  );

  const notices = [
    ...(policyErrors.length > 0
      ? [`${POLICY_FILE} was invalid before this change, so this review ran without it.`]
      : []),
    ...(workingCopy && isPolicyChanged && policyErrors.length === 0
      ? [`The edits to ${POLICY_FILE} do not apply to this review, which uses the policy of its base.`]
      : []),
    ...effectivePolicy.lockViolations.map(describeLockViolation),
    ...(await listPolicyNotices(change.maskedRepository, policy.locked_keys)),
    ...listGuidanceNotices(brief.scope.guidance),
    ...(untrackedPaths.length > 0
      ? [`${formatCountWithNoun(untrackedPaths.length, "untracked file")} went unread. ${GIT_ADD_HINT}.`]
      : []),
    ...(excludedEditCount > 0
      ? [
          `Only what is ${range.target === "index" ? "staged" : "committed"} was read. ${formatCountWithNoun(excludedEditCount, "file")} had other edits.`,
        ]
      : []),
  ];
  const maskedRepository = overlayDocuments(
    change.maskedRepository,
    [designDocuments?.spec ?? [], designDocuments?.tasks ?? []].flat(),
  );
  const title = await maskSecrets(pullMetadata.title);
  return {
    title,
    brief,
    maskedRepository,
    policy,
    notices,
    workingCopy,
    range,
    change,
    previousReview,
  };
}

async function resolveReviewTarget(
  args: string[],
  options: ScopeOptions,
  environment: Environment,
  cleanup: DisposableStack,
): Promise<ReviewTarget> {
  const pullUrl = args.find((arg) => PULL_URL_PATTERN.test(arg));
  if (!pullUrl) return resolveLocalTarget(args, options, cleanup);
  if (
    args.length > 1 ||
    options.staged ||
    options.untracked ||
    options.commit ||
    options.base ||
    options.head
  ) {
    throw new UsageError(
      "A pull request's URL cannot be combined with paths, --staged, --untracked, --commit, --base or --head",
    );
  }
  return (await import("#/lib/cli/review-input/pull-target.ts")).resolvePullTarget(
    pullUrl.includes("://") ? pullUrl : `https://${pullUrl}`,
    environment.github,
  );
}

/** Returns a hint on how to correct `args` or `options`, because an empty change usually results from a wrong scope. */
async function getEmptyChangeHint(
  args: string[],
  options: ScopeOptions,
  { repository, range, untrackedPaths, workingCopy }: ReviewTarget,
): Promise<string | null> {
  if (untrackedPaths.length > 0) return GIT_ADD_HINT;
  const unknownArgument = args.find(
    (arg) => !existsSync(resolve(options.C ?? ".", arg)) && !PULL_URL_PATTERN.test(arg),
  );
  if (unknownArgument === undefined) {
    if (options.base) return "Uncommitted work is reviewed when --base is omitted";
    if (range.base === null || range.target === "index" || options.commit || !workingCopy) return null;
    return range.target === "worktree"
      ? `No default branch was found. To review this branch, ${formatBranchFetchHint("BRANCH")} to --base`
      : "To review the last commit, pass --commit HEAD";
  }

  const [base = "", head] = unknownArgument.split(/\.{2,3}/);
  const isRef = await repository.resolveCommit(base).then(
    () => true,
    () => false,
  );
  if (isRef)
    return `"${unknownArgument}" was read as a path; did you mean --base ${base}${head ? ` --head ${head}` : ""}?`;
  return /^#?\d+$/.test(unknownArgument)
    ? "For a pull request, pass its full URL"
    : `There is no file or directory "${unknownArgument}"`;
}
