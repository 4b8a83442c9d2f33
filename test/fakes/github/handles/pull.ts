import type { FilesByPath } from "#/test/fakes/github/git/bare-repository.ts";
import {
  createCheckRun,
  listCheckSuites,
  reportStatus,
  setPendingJobs,
  startWorkflowRun,
  updateCheckRun,
} from "#/test/fakes/github/model/checks.ts";
import { addComment, addReaction, deleteComment, editComment } from "#/test/fakes/github/model/comments.ts";
import type {
  Account,
  Annotation,
  CommitStatus,
  MergeMethod,
  Pull,
} from "#/test/fakes/github/model/entities.ts";
import { requireFound } from "#/test/fakes/github/model/errors.ts";
import { encodeNodeId, type GitHubState } from "#/test/fakes/github/model/github-state.ts";
import { dequeuePull, enqueuePull, findQueueEntry } from "#/test/fakes/github/model/merge-queue.ts";
import { mergePull } from "#/test/fakes/github/model/merging.ts";
import {
  changeBase,
  editPull,
  getPullStatus,
  isFromFork,
  pushToPull,
  setPullDraft,
  setPullState,
} from "#/test/fakes/github/model/pulls.ts";
import { buildGitSignature, getBranchTip } from "#/test/fakes/github/model/repositories.ts";
import {
  createReview,
  dismissReview,
  type NewReview,
  replyToThread,
} from "#/test/fakes/github/model/reviews.ts";
import { listVisibleThreads, setThreadResolved } from "#/test/fakes/github/model/threads.ts";
import {
  addLabel,
  removeLabel,
  removeReviewRequest,
  requestReview,
} from "#/test/fakes/github/model/triage.ts";
import { buildWebUrl } from "#/test/fakes/github/views/links.ts";
import { listCheckRunSnapshots, toCommentSnapshot, toReviewSnapshot, toThreadSnapshot } from "./snapshots.ts";

type ThreadRef = { id: string };
type PushOptions = { authorLogin?: string; message?: string };
type ReviewOptions = Omit<NewReview, "replies"> & { replies?: { thread: ThreadRef; body: string }[] };
type AnnotationReport = Partial<Annotation> & Pick<Annotation, "path" | "message"> & { line?: number };
type CheckReport = {
  name: string;
  conclusion?: string;
  title?: string;
  summary?: string;
  text?: string;
  annotations?: AnnotationReport[];
  log?: string;
};

export type PullHandle = ReturnType<typeof createPullHandle>;

/** Creates a handle that performs user and CI actions on `pull`, and exposes its state. Permissions are not checked. */
export function createPullHandle(githubState: GitHubState, pull: Pull) {
  const { repository } = pull;
  const { git } = repository;
  const getActor = (login?: string): Account => (login ? githubState.ensureAccount(login) : pull.author);
  const getThread = ({ id }: ThreadRef) =>
    requireFound(pull.threads.find((thread) => encodeNodeId(thread) === id));
  const getComment = ({ id }: { id: number }) => requireFound(githubState.findEntity("IssueComment", id));
  const getBaseTip = () => getBranchTip(repository, pull.baseBranch);
  const listCheckRuns = (app: GitHubState["app"]) =>
    listCheckSuites(repository, pull.head).findLast((suite) => suite.app === app)?.runs ?? [];

  function moveHead(oid: string, login?: string): string {
    pushToPull(githubState, pull, oid, getActor(login));
    return oid;
  }

  function pushCommit(
    parent: string,
    files: FilesByPath,
    { authorLogin: login, message = "Update the change" }: PushOptions,
  ): string {
    return moveHead(
      git.createCommit(parent, files, message, buildGitSignature(githubState, getActor(login))),
      login,
    );
  }

  function updateFromBase(strategy: "rebase" | "merge", login?: string): string {
    return moveHead(
      git.rebaseOrMerge(strategy, pull.head, getBaseTip(), buildGitSignature(githubState, getActor(login))),
      login,
    );
  }

  function getAppCheckRun() {
    const run = listCheckRuns(githubState.app).at(-1);
    if (run?.status !== "completed") throw new Error(`The App has no completed check run at ${pull.head}`);
    return run;
  }

  return {
    id: pull.id,
    nodeId: encodeNodeId(pull),
    number: pull.number,
    branch: pull.headBranch,
    get url() {
      return buildWebUrl(githubState, pull);
    },
    get head() {
      return pull.head;
    },
    get state() {
      return getPullStatus(pull);
    },
    get mergedBy() {
      return pull.merge?.actor.login ?? null;
    },
    get isQueued() {
      return findQueueEntry(pull) !== undefined;
    },
    /** The head SHA of the pull request's merge group, or null if it is not queued. */
    get queueCommit() {
      return findQueueEntry(pull)?.group?.head ?? null;
    },
    /** All reviews, including pending ones and the empty reviews that replies create. */
    get reviews() {
      return pull.reviews.map(toReviewSnapshot);
    },
    get threads() {
      return listVisibleThreads(pull).map(toThreadSnapshot);
    },
    get comments() {
      return pull.comments.map(toCommentSnapshot);
    },
    get checkRuns() {
      return listCheckRunSnapshots(repository, pull.head);
    },
    get labels() {
      return pull.labels.map((label) => label.name);
    },
    /** The logins and team slugs of the requested reviewers. */
    get requestedReviewers() {
      return pull.requestedReviewers.map((reviewer) =>
        reviewer.kind === "Team" ? reviewer.slug : reviewer.login,
      );
    },

    push: async (files: FilesByPath, options: PushOptions = {}) => pushCommit(pull.head, files, options),
    /** Replaces the head branch with one commit of `files` on the base branch's tip. */
    forcePush: async (files: FilesByPath, options: PushOptions = {}) =>
      pushCommit(getBaseTip(), files, options),
    /** Force-pushes the existing commit `sha`. */
    resetHead: async (sha: string, login?: string) => moveHead(sha, login),
    rebase: async (login?: string) => updateFromBase("rebase", login),
    /** Merges the base branch into the head branch. */
    mergeBaseBranch: async (login?: string) => updateFromBase("merge", login),
    changeBase: async (branch: string, login?: string) =>
      changeBase(githubState, pull, branch, getActor(login)),
    markReady: async (login?: string) => setPullDraft(githubState, pull, false, getActor(login)),
    convertToDraft: async (login?: string) => setPullDraft(githubState, pull, true, getActor(login)),
    close: async (login?: string) => setPullState(githubState, pull, "closed", getActor(login)),
    reopen: async (login?: string) => setPullState(githubState, pull, "open", getActor(login)),
    edit: async (editedFields: { title?: string; body?: string }, login?: string) =>
      editPull(githubState, pull, editedFields, getActor(login)),
    /** Merges with `method` as the admin `login`, bypassing branch protection. Returns the base branch's new tip. */
    merge: async (login: string, method: MergeMethod = "merge") =>
      mergePull(githubState, pull, getActor(login), { merge_method: method }),
    enqueue: async (login: string) => void enqueuePull(githubState, pull, getActor(login)),
    dequeue: async (login: string) => dequeuePull(githubState, pull, "MANUAL", getActor(login)),
    async deleteFork() {
      if (!isFromFork(pull)) throw new Error(`Pull request #${pull.number} is not from a fork`);
      pull.headRepository = null;
    },

    addLabel: async (login: string, name: string) => addLabel(githubState, pull, name, getActor(login)),
    removeLabel: async (login: string, name: string) => removeLabel(githubState, pull, name, getActor(login)),
    requestReview: async (login: string, reviewer: { user: string } | { team: string }) =>
      requestReview(
        githubState,
        pull,
        "user" in reviewer ? githubState.ensureAccount(reviewer.user) : githubState.ensureTeam(reviewer.team),
        getActor(login),
      ),
    /** Removes the review request for `team`, as GitHub does when a member submits a review. */
    removeTeamRequest: async (login: string, team: string) =>
      removeReviewRequest(githubState, pull, githubState.ensureTeam(team), getActor(login)),

    addComment: async (login: string, body: string) =>
      toCommentSnapshot(addComment(githubState, pull, getActor(login), body)),
    editComment: async (login: string, comment: { id: number }, body: string) =>
      editComment(githubState, getComment(comment), body, getActor(login)),
    /** Edits the first comment of `thread`. */
    editThread: async (login: string, thread: ThreadRef, body: string) =>
      editComment(githubState, requireFound(getThread(thread).comments[0]), body, getActor(login)),
    deleteComment: async (login: string, comment: { id: number }) =>
      deleteComment(githubState, getComment(comment), getActor(login)),
    replyToThread: async (login: string, thread: ThreadRef, body: string) => ({
      id: replyToThread(githubState, getThread(thread), getActor(login), body).id,
    }),
    /** Reacts to the first comment of `thread`. GitHub sends no webhook for a reaction. */
    addReaction(login: string, thread: ThreadRef, content: "THUMBS_UP" | "THUMBS_DOWN") {
      addReaction(githubState, getThread(thread).comments[0], getActor(login), content);
    },
    async submitReview(login: string, { replies = [], ...options }: ReviewOptions) {
      const threadReplies = replies.map(({ thread, body }) => ({ thread: getThread(thread), body }));
      return toReviewSnapshot(
        createReview(githubState, pull, getActor(login), { ...options, replies: threadReplies }),
      );
    },
    dismissReview: async (login: string, { id }: { id: number }) =>
      dismissReview(
        githubState,
        requireFound(githubState.findEntity("PullRequestReview", id)),
        getActor(login),
      ),
    resolveThread: async (login: string, thread: ThreadRef) =>
      setThreadResolved(githubState, getThread(thread), true, getActor(login)),
    unresolveThread: async (login: string, thread: ThreadRef) =>
      setThreadResolved(githubState, getThread(thread), false, getActor(login)),

    /** Re-requests the App's latest check run, or its check suite if `targetsSuite` is true. */
    async rerunCheck(login: string, { targetsSuite = false } = {}) {
      const run = getAppCheckRun();
      const eventFields = targetsSuite
        ? ({ name: "check_suite", suite: run.suite } as const)
        : ({ name: "check_run", run } as const);
      githubState.onEvent({ ...eventFields, action: "rerequested", sender: getActor(login) });
    },
    async pressCheckButton(login: string, identifier: string) {
      const run = getAppCheckRun();
      requireFound(run.actions.find((action) => action.identifier === identifier));
      const extraPayloadFields = { requested_action: { identifier } };
      githubState.onEvent({
        name: "check_run",
        action: "requested_action",
        run,
        sender: getActor(login),
        extraPayloadFields,
      });
    },
    /** Reports a check run from CI. Without `conclusion`, the run stays in progress until the next report. */
    async reportCheck({ name, conclusion, title, summary = "", text, annotations, log }: CheckReport) {
      const output = {
        title: title ?? name,
        summary,
        text: text ?? null,
        annotations: annotations?.map(toAnnotation),
      };
      const checkRunChange = {
        name,
        status: "in_progress",
        conclusion,
        output: title || summary || text || annotations ? output : undefined,
      };
      const unfinishedRun = listCheckRuns(githubState.ciApp).find(
        (run) => run.name === name && !run.conclusion,
      );
      if (unfinishedRun) updateCheckRun(githubState, unfinishedRun, checkRunChange);
      const run =
        unfinishedRun ??
        createCheckRun(githubState, { repository, app: githubState.ciApp, sha: pull.head }, checkRunChange);
      run.log = log;
    },
    runWorkflow: async (run: Parameters<typeof startWorkflowRun>[3] = {}) =>
      startWorkflowRun(githubState, repository, pull.head, run),
    /** Marks CI as having pending jobs without check runs, until `endWorkflow` is called. */
    startWorkflow: async () => setPendingJobs(githubState, repository, pull.head, true),
    endWorkflow: async () => setPendingJobs(githubState, repository, pull.head, false),
    reportStatus: async (status: Pick<CommitStatus, "context" | "state"> & { description?: string }) =>
      reportStatus(githubState, repository, { sha: pull.head, description: null, ...status }),
  };
}

function toAnnotation({ line = 1, ...fields }: AnnotationReport): Annotation {
  return { start_line: line, end_line: fields.start_line ?? line, annotation_level: "failure", ...fields };
}
