import { isAbsolute, relative, resolve, sep } from "node:path";
import { type GitTarget, openWorkingCopy, type WorkingCopy } from "#/lib/adapters/git/repository.ts";
import { UsageError } from "#/lib/cli/exit.ts";
import { NO_TICKETS } from "#/lib/domain/tickets/ticket.ts";
import type { ChangeRange } from "#/lib/engine/brief/masked-repository.ts";
import { MAX_COMMIT_MESSAGES } from "#/lib/engine/brief/render-context.ts";
import { loadTickets } from "#/lib/workflows/tickets/load-tickets.ts";
import type { ReviewTarget, ScopeOptions } from "./target.ts";

type SelectedRange = Omit<ChangeRange, "paths"> & { title: string; rulesCommit: string | null };

export async function resolveLocalTarget(
  pathArguments: string[],
  options: ScopeOptions,
  cleanup: DisposableStack,
): Promise<ReviewTarget> {
  const workingCopy = await openWorkingCopy(options.C ?? ".");
  const paths =
    pathArguments.length > 0 ? pathArguments.map((path) => toRepositoryPath(workingCopy, path)) : undefined;
  const repository = options.untracked ? await workingCopy.withUntrackedFiles(paths, cleanup) : workingCopy;
  const { title, rulesCommit, base, target } = await selectRange(repository, options, paths);
  const head = typeof target === "object" ? target.commit : await repository.findHead();
  // The working tree is relevant only to the checked-out commit.
  const isCheckedOut = options.commit === undefined && options.head === undefined;
  const [commitMessages, untrackedPaths, excludedEditPaths] = await Promise.all([
    base && head && base !== head ? repository.listCommitMessages(base, head, MAX_COMMIT_MESSAGES) : [],
    isCheckedOut ? repository.listUntrackedFiles(paths) : [],
    isCheckedOut ? listExcludedEdits(repository, target, paths) : [],
  ]);
  const pullMetadata = {
    title,
    description: "",
    branch: options.head ?? null,
    commits: commitMessages,
    issues: [],
    discussion: [],
    checks: [],
  };
  return {
    repository,
    range: { base, target, paths },
    pullMetadata,
    rulesCommit,
    async loadTickets({ policy, getTrackers }) {
      if (policy.linear_teams.length + policy.jira_projects.length === 0) return NO_TICKETS;
      const branch = options.commit ? null : (options.head ?? (await repository.findCurrentBranch()));
      // The user supplies both the credentials and the change, and receives the output.
      return loadTickets({
        pullMetadata: { branch, title: "", description: commitMessages.join("\n") },
        authors: { branch: "local", title: "local", description: "local" },
        policy,
        getTrackers,
        isRepositoryPrivate: async () => true,
        repository: null,
        github: null,
      });
    },
    untrackedPaths,
    excludedEditCount: excludedEditPaths.length,
    workingCopy: repository,
  };
}

async function listExcludedEdits(
  repository: WorkingCopy,
  target: GitTarget,
  paths?: string[],
): Promise<string[]> {
  if (target === "worktree") return [];
  if (target === "index") return repository.listUnstagedFiles(paths);
  return repository.listUncommittedFiles(paths);
}

async function selectRange(
  repository: WorkingCopy,
  options: ScopeOptions,
  paths?: string[],
): Promise<SelectedRange> {
  if (options.commit !== undefined) {
    const commit = await repository.resolveCommit(options.commit);
    const base = await repository.findParent(commit);
    return { title: `commit ${commit.slice(0, 7)}`, base, target: { commit }, rulesCommit: base };
  }
  const isWorktree = options.untracked || options.uncommitted;
  if (options.base !== undefined) {
    const range = await selectBranchRange(repository, options.base, options.head ?? "HEAD");
    return isWorktree
      ? { ...range, title: `the working tree against ${options.base}`, target: "worktree" }
      : range;
  }
  if (options.head !== undefined)
    throw new UsageError(`--head needs --base, the ref to compare "${options.head}" with`);

  const base = await repository.findHead();
  const isStaged =
    options.staged || (!isWorktree && (await repository.readDiff(base, "index", paths)).length > 0);
  if (isStaged) return { title: "the staged changes", base, target: "index", rulesCommit: base };

  const isClean = base !== null && (await repository.listUncommittedFiles(paths)).length === 0;
  const defaultBranch = isClean && (await repository.findDefaultBranch());
  return defaultBranch
    ? selectBranchRange(repository, defaultBranch, "HEAD")
    : { title: "the changes against HEAD", base, target: "worktree", rulesCommit: base };
}

async function selectBranchRange(
  repository: WorkingCopy,
  baseRef: string,
  headRef: string,
): Promise<SelectedRange> {
  const [baseCommit, commit] = await Promise.all([
    repository.resolveCommit(baseRef),
    repository.resolveCommit(headRef),
  ]);
  const base = await repository.findMergeBase(baseCommit, commit);
  return { title: `${headRef} against ${baseRef}`, base, target: { commit }, rulesCommit: baseCommit };
}

function toRepositoryPath({ root, prefix }: WorkingCopy, path: string): string {
  const relativePath = relative(root, resolve(root, prefix, path));
  if (relativePath.split(sep)[0] === ".." || isAbsolute(relativePath))
    throw new UsageError(`"${path}" is outside the repository`);
  return relativePath.replaceAll(sep, "/") || ".";
}
