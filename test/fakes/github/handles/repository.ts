import type { FilesByPath } from "#/test/fakes/github/git/bare-repository.ts";
import type {
  Issue,
  MergeMethod,
  Permissions,
  Repository,
  Role,
} from "#/test/fakes/github/model/entities.ts";
import { requireFound } from "#/test/fakes/github/model/errors.ts";
import { encodeNodeId, formatFullName, type GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { advanceQueue } from "#/test/fakes/github/model/merging.ts";
import { setInstallationSuspended, transferRepository } from "#/test/fakes/github/model/ownership.ts";
import { moveBranch, openPull } from "#/test/fakes/github/model/pulls.ts";
import {
  archiveRepository,
  buildGitSignature,
  createRepository,
  getBranchTip,
  getDefaultAdmin,
  getNextIssueNumber,
  grantPermissions,
  installOnRepository,
  renameRepository,
  setBranch,
  uninstallFromRepository,
} from "#/test/fakes/github/model/repositories.ts";
import { createStack } from "#/test/fakes/github/model/stacks.ts";
import { buildWebUrl } from "#/test/fakes/github/views/links.ts";
import { createPullHandle } from "./pull.ts";
import { listCheckRunSnapshots, readFileAtCommit, toCommitSnapshot } from "./snapshots.ts";

export interface RepositoryOptions {
  files?: FilesByPath;
  /** A repository on disk to copy, at `ref`, else at `branch`, else at its HEAD. */
  fromGit?: string | { dir: string; ref: string };
  /** The default branch. Defaults to "main". */
  branch?: string;
  collaborators?: Record<string, Role>;
  /** Whether to install the App on the repository. Defaults to true. */
  shouldInstall?: boolean;
  /** Whether the repository is private. Defaults to true. */
  private?: boolean;
}

export interface PullOptions {
  author?: string;
  title?: string;
  body?: string;
  /** The head branch. If it exists, `files` are optional and are committed on top of it. */
  branch?: string;
  base?: string;
  files?: FilesByPath;
  fromGit?: { dir: string; ref: string };
  draft?: boolean;
  fork?: boolean;
}

export type RepositoryHandle = ReturnType<typeof createRepositoryHandle>;

export function setUpRepository(
  githubState: GitHubState,
  name: string,
  options: RepositoryOptions,
): RepositoryHandle {
  const { files = {}, fromGit, branch = "main", collaborators = {} } = options;
  const repository = createRepository(githubState, name, {
    defaultBranch: branch,
    isPrivate: options.private ?? true,
  });
  const gitSource = typeof fromGit === "string" ? { dir: fromGit, ref: options.branch ?? "HEAD" } : fromGit;
  const tipSha = gitSource
    ? repository.git.importRevision(gitSource.dir, gitSource.ref)
    : repository.git.createCommit(
        undefined,
        files,
        "Start the project",
        buildGitSignature(githubState, getDefaultAdmin(githubState)),
      );
  setBranch(repository, branch, tipSha);
  for (const [login, role] of Object.entries(collaborators))
    repository.rolesByCollaborator.set(githubState.ensureAccount(login), role);
  if (options.shouldInstall ?? githubState.hasApp) installOnRepository(githubState, repository);
  return createRepositoryHandle(githubState, repository);
}

function createRepositoryHandle(githubState: GitHubState, repository: Repository) {
  const { git, tipShasByBranch, rules } = repository;
  const resolveCommit = (ref: string) => (git.hasCommit(ref) ? ref : getBranchTip(repository, ref));
  return {
    id: repository.id,
    nodeId: encodeNodeId(repository),
    gitDir: git.dir,
    owner: repository.owner.login,
    ownerId: repository.owner.id,
    get name() {
      return repository.name;
    },
    get fullName() {
      return formatFullName(repository);
    },
    get url() {
      return buildWebUrl(githubState, repository);
    },
    get installationId(): number {
      const installation = githubState.findRepositoryInstallation(repository);
      if (!installation) throw new Error(`The App is not installed on ${formatFullName(repository)}`);
      return installation.id;
    },
    getBranchTip: (branch: string) => getBranchTip(repository, branch),
    listBranches: () => [...tipShasByBranch.keys()],
    listLabels: () => repository.labels.map(({ name }) => name),
    listPulls: () => repository.pulls.map((pull) => createPullHandle(githubState, pull)),
    listCheckRuns: (sha: string) => listCheckRunSnapshots(repository, sha),
    /** Reads the file `path` at `ref`, which is a branch or a SHA. */
    readFile: (ref: string, path: string) => readFileAtCommit(repository, resolveCommit(ref), path),
    /** Returns the commits reachable from `ref`, newest first. */
    listCommits: (ref: string) =>
      git.listHistory(resolveCommit(ref)).map((commit) => toCommitSnapshot(repository, commit)),

    /** Commits `files` to `branch` and returns the SHA. A new branch starts from the default branch. */
    async commitFiles(
      branch: string,
      files: FilesByPath,
      { by: authorLogin = "", message = `Update ${branch}` } = {},
    ) {
      const author = authorLogin ? githubState.ensureAccount(authorLogin) : getDefaultAdmin(githubState);
      const parent = tipShasByBranch.get(branch) ?? getBranchTip(repository, repository.defaultBranch);
      const oid = git.createCommit(parent, files, message, buildGitSignature(githubState, author));
      moveBranch(githubState, repository, branch, oid, author);
      return oid;
    },

    async openPull(options: PullOptions) {
      const {
        title = "Change something",
        body = "",
        files,
        fromGit,
        draft: isDraft = false,
        fork: isFromFork = false,
      } = options;
      const { base = repository.defaultBranch, branch = `change-${getNextIssueNumber(repository)}` } =
        options;
      const author = githubState.ensureAccount(options.author ?? "author");
      const startCommit = fromGit
        ? git.importRevision(fromGit.dir, fromGit.ref)
        : ((isFromFork ? undefined : tipShasByBranch.get(branch)) ?? getBranchTip(repository, base));
      const head = files
        ? git.createCommit(startCommit, files, title, buildGitSignature(githubState, author))
        : startCommit;
      if (head === getBranchTip(repository, base))
        throw new Error(`No commits between ${base} and ${branch}`);
      const pullFields = { author, title, body, isDraft, headBranch: branch, head, baseBranch: base };
      return createPullHandle(githubState, openPull(githubState, repository, pullFields, isFromFork));
    },

    openIssue({ title, body = "" }: { title: string; body?: string }) {
      const issue: Issue = {
        kind: "Issue",
        id: githubState.generateId(),
        repository,
        number: getNextIssueNumber(repository),
        title,
        body,
      };
      repository.issues.push(issue);
      return { number: issue.number };
    },

    /** Renames the repository. `name` does not include the owner. */
    rename: (name = `${repository.name}-renamed`) => renameRepository(githubState, repository, name),
    /** Makes the repository public without sending a webhook. */
    makePublic() {
      repository.isPrivate = false;
    },
    archive: () => archiveRepository(githubState, repository),
    /**
     * Transfers the repository to `owner`, and removes all collaborator roles. The App is installed for `owner` only if
     * `shouldInstall` is true.
     */
    transfer: (owner: string, options: { shouldInstall: boolean }) =>
      transferRepository(githubState, repository, githubState.ensureAccount(owner, "Organization"), options),
    suspendApp: () => setInstallationSuspended(githubState, repository, true),
    unsuspendApp: () => setInstallationSuspended(githubState, repository, false),
    installApp: () => installOnRepository(githubState, repository),
    uninstallApp: () => uninstallFromRepository(githubState, repository),
    /** Applies `permissions`, such as `{ contents: "read" }`, to the App's whole installation. */
    grantAppPermissions: (permissions: Permissions) => grantPermissions(githubState, repository, permissions),
    setRole(login: string, role: Role | null) {
      if (role) repository.rolesByCollaborator.set(githubState.ensureAccount(login), role);
      else repository.rolesByCollaborator.delete(githubState.ensureAccount(login));
    },
    /** Allows only admins to dismiss a review. */
    restrictDismissals() {
      rules.isDismissalRestricted = true;
    },
    requireApprovals(approvalCount: number, { shouldDismissStale = false } = {}) {
      rules.requiredApprovalCount = approvalCount;
      rules.shouldDismissStaleApprovals = shouldDismissStale;
    },
    /** Enables or disables the merge methods in `methods`. All methods are enabled by default. */
    setMergeMethods(methods: Partial<Record<MergeMethod, boolean>>) {
      Object.assign(rules.mergeMethods, methods);
    },
    /** Allows the API to update `branch` only by merging a pull request. */
    protectBranch(branch: string) {
      rules.protectedBranches.add(branch);
    },
    /**
     * Requires a merge queue for `branch`. The App receives merge group webhooks only after `grantAppPermissions({
     * merge_queues: "read" })`.
     */
    requireMergeQueue(branch: string) {
      rules.protectedBranches.add(branch);
      repository.mergeQueuesByBranch.set(branch, repository.mergeQueuesByBranch.get(branch) ?? []);
    },
    advanceQueue: async (branch = repository.defaultBranch) => advanceQueue(githubState, repository, branch),
    /** Makes the first read of `mergeable` after each change return UNKNOWN. */
    delayMergeability() {
      repository.delaysMergeability = true;
    },
    /** Creates a stack of `pulls`, bottom first, each based on the branch of the previous one. */
    createStack(...pulls: { id: number }[]) {
      createStack(
        githubState,
        repository,
        pulls.map(({ id }) => requireFound(githubState.findEntity("PullRequest", id))),
      );
    },
  };
}
