import { expect, test } from "vitest";
import { planMerge } from "#/lib/domain/merge/plan-merge.ts";
import { computeReviewStatus } from "#/lib/domain/pull/review-status.ts";
import { buildNumberedComment, buildThread } from "#/test/support/pull-conversation.ts";
import {
  buildActor,
  buildFinding,
  buildIteration,
  buildLabelEvent,
  buildPullState,
  buildReview,
  buildScopedFile,
  getTimeBeforeNow,
  HEAD,
  PREVIOUS_HEAD,
} from "#/test/support/pull-state.ts";

const MERGE_WRITE = { kind: "merge", head: HEAD, method: "squash" };
const NO_APPROVAL_REASON = "No writer other than the author has approved this commit";

const buildLabelFields = (login) => ({ requests: [buildLabelEvent(login, "auto-merge-allowed")] });
const OWN_BRANCH = { headRef: "claude/feature" };
const WRITER_LABEL = buildLabelFields("colleague");
const WRITER_APPROVAL = { reviews: [buildReview("colleague")] };

const buildOwnReviewOptions = (login, fields?) => ({
  snapshot: { ...OWN_BRANCH, reviews: [buildReview(login, fields)] },
});
const buildFindingOptions = (fields) => ({ snapshot: WRITER_LABEL, findings: [buildFinding(fields)] });
const buildFileOptions = (path, fields?) => ({
  snapshot: WRITER_LABEL,
  iteration: { files: [buildScopedFile(path, fields)] },
});
const buildEvents = (kind, login) => [{ kind, actorId: buildActor(login).id }];
const buildTeamRequestOptions = (...secondsAgo) => ({
  snapshot: {
    ...OWN_BRANCH,
    ...WRITER_APPROVAL,
    requestedReviewers: [{ name: "", requestTimes: secondsAgo.map(getTimeBeforeNow) }],
  },
});
const buildDeliveryOptions = (fields) => ({
  snapshot: WRITER_LABEL,
  // The label predates the first sync of this head, so only its webhook delivery identifies the labelled SHA.
  pull: { eventsAtHead: ["LE_1"] },
  labelings: [
    {
      name: "auto-merge-allowed",
      sender: "colleague",
      at: getTimeBeforeNow(60).toISOString(),
      head: HEAD,
      baseRef: "main",
      ...fields,
    },
  ],
});
/** Builds an unresolved thread from `comments`, which are `[login, secondsAgo]` pairs, and a 60 s old approval. */
const buildThreadOptions = (comments, reviewId = 2) => {
  const threadComments = comments.map(([login, secondsAgo], index) => ({
    ...buildNumberedComment(index, login, "Text"),
    reviewId,
    createdAt: getTimeBeforeNow(secondsAgo),
  }));
  return {
    snapshot: {
      ...WRITER_LABEL,
      reviews: [buildReview("maintainer")],
      threads: [buildThread([], { comments: threadComments })],
    },
  };
};
const buildReviewSequenceOptions = (...states) => ({
  snapshot: {
    ...WRITER_LABEL,
    reviews: [...WRITER_APPROVAL.reviews, ...states.map((state) => buildReview("maintainer", { state }))],
  },
});
const STALE_LABEL_REASON = "was not given for this commit and base";
const UNRESOLVED_THREAD_REASON = "1 unresolved thread from `maintainer`";
const UNREAD_FILE_FIELDS = { read: false, reason: "lock_file" };

/** Plans the merge of a reviewed pull request whose CI and own check have passed. */
function computePlan({
  policy = {},
  snapshot,
  pull = {},
  iteration: iterationFields = {},
  findings = [],
  labelings = [],
}) {
  const iteration = buildIteration(iterationFields);
  const history = { iterations: [iteration], findings, acts: [], labelings };
  const pullState = buildPullState({
    policy: { merge: true, ...policy },
    snapshot: {
      checks: [{ name: "build", state: "passed" }],
      ownCheck: { conclusion: "success" },
      ...snapshot,
    },
    history,
    pull,
  });
  const { writes, conditions } = planMerge(
    pullState,
    computeReviewStatus(iteration, history, pullState.policy),
    null,
  );
  return {
    writes: writes.map(({ write }) => write),
    unmetReasons: conditions?.filter(({ outcome }) => outcome !== "met").map(({ reason }) => reason),
  };
}

test.for([
  ["a writer's label", { snapshot: WRITER_LABEL }],
  ["a writer's label on a fork", { snapshot: { ...WRITER_LABEL, isFork: true } }],
  ["a writer's approval of an own pull request", buildOwnReviewOptions("colleague")],
  [
    "an approval of an unread change",
    {
      ...buildFileOptions("package-lock.json", UNREAD_FILE_FIELDS),
      snapshot: { ...WRITER_LABEL, ...WRITER_APPROVAL },
    },
  ],
  [
    "a finding that another writer dismissed",
    buildFindingOptions({ status: "dismissed", events: buildEvents("dismissed", "colleague") }),
  ],
  ["a label whose delivery specifies this head", buildDeliveryOptions({})],
  [
    "a change request that its reviewer's approval replaced",
    buildReviewSequenceOptions("CHANGES_REQUESTED", "APPROVED"),
  ],
  ["the author's own thread", buildThreadOptions([["author", 120]])],
  [
    "a thread whose reviewer approved after a reply",
    buildThreadOptions([
      ["maintainer", 120],
      ["author", 90],
    ]),
  ],
  ["a first team review request before the approval", buildTeamRequestOptions(120)],
  [
    "no CI and `expect_ci: false`",
    { snapshot: { ...WRITER_LABEL, checks: [] }, policy: { expect_ci: false } },
  ],
])("planMerge merges with %s", ([, options]) => {
  expect(computePlan(options)).toEqual({ writes: [MERGE_WRITE], unmetReasons: [] });
});

test.for([
  ["an approval by a non-collaborator", buildOwnReviewOptions("outsider"), NO_APPROVAL_REASON],
  ["an approval by a triager", buildOwnReviewOptions("triager"), NO_APPROVAL_REASON],
  ["an approval by the author", buildOwnReviewOptions("author"), NO_APPROVAL_REASON],
  [
    "an approval of a previous head",
    buildOwnReviewOptions("colleague", { commit: PREVIOUS_HEAD }),
    NO_APPROVAL_REASON,
  ],
  [
    "a label whose delivery specifies a previous head",
    buildDeliveryOptions({ head: PREVIOUS_HEAD }),
    STALE_LABEL_REASON,
  ],
  [
    "a label whose delivery specifies another base",
    buildDeliveryOptions({ baseRef: "release" }),
    STALE_LABEL_REASON,
  ],
  [
    "a label that predates the first sync of the head and has no delivery",
    { ...buildDeliveryOptions({}), labelings: [] },
    STALE_LABEL_REASON,
  ],
  [
    "a label and an approval from before a push",
    {
      snapshot: {
        ...OWN_BRANCH,
        ...WRITER_LABEL,
        reviews: [buildReview("colleague", { commit: PREVIOUS_HEAD })],
      },
      pull: { head: PREVIOUS_HEAD },
      policy: { ci_wait_seconds: 0 },
    },
    STALE_LABEL_REASON,
  ],
  [
    "a label and an approval from before a base change",
    { snapshot: { ...OWN_BRANCH, ...WRITER_LABEL, ...WRITER_APPROVAL, baseChangedAt: getTimeBeforeNow(30) } },
    STALE_LABEL_REASON,
  ],
  [
    "a change request followed by a comment",
    buildReviewSequenceOptions("CHANGES_REQUESTED", "COMMENTED"),
    "`maintainer` requested changes",
  ],
  [
    "a thread whose reviewer approved without a reply",
    buildThreadOptions([["maintainer", 120]]),
    UNRESOLVED_THREAD_REASON,
  ],
  [
    "a thread whose reviewer approved before the reply",
    buildThreadOptions([
      ["maintainer", 120],
      ["author", 30],
    ]),
    UNRESOLVED_THREAD_REASON,
  ],
  [
    "a thread that is part of the approval",
    buildThreadOptions(
      [
        ["maintainer", 60],
        ["author", 60],
      ],
      1,
    ),
    UNRESOLVED_THREAD_REASON,
  ],
  [
    "a thread that only another reviewer approved",
    buildThreadOptions([
      ["colleague", 120],
      ["author", 90],
    ]),
    "1 unresolved thread from `colleague`",
  ],
  [
    "a triager's label",
    { snapshot: { ...buildLabelFields("triager"), ...WRITER_APPROVAL } },
    "has no write access",
  ],
  [
    "a changed workflow file",
    buildFileOptions(".github/workflows/ci.yml"),
    "it changes `.github/workflows/ci.yml`",
  ],
  [
    "a renamed CODEOWNERS file",
    buildFileOptions("notes.txt", { oldPath: "CODEOWNERS" }),
    "it changes `CODEOWNERS`",
  ],
  ["a changed rule file", buildFileOptions("src/AGENTS.md"), "it changes `src/AGENTS.md`"],
  [
    "no readable file",
    buildFileOptions("package-lock.json", UNREAD_FILE_FIELDS),
    "nothing that Tribunal could read",
  ],
  ["an open P1", buildFindingOptions({}), "the review did not pass"],
  [
    "an open P1 that is approved at the iteration limit",
    {
      ...buildFindingOptions({ raisedIn: 0, progress: { answered: true } }),
      policy: { settle_from_iteration: 1 },
    },
    "the review did not pass",
  ],
  ["a deferred P1", buildFindingOptions({ status: "deferred" }), "F-1 went unfixed"],
  ["a conceded P1", buildFindingOptions({ status: "conceded" }), "F-1 went unfixed"],
  [
    "a P1 that the author dismissed",
    buildFindingOptions({ status: "dismissed", events: buildEvents("dismissed", "author") }),
    "F-1 went unfixed",
  ],
  [
    "an approval and an open P0",
    { ...buildFindingOptions({ severity: "P0" }), snapshot: { ...WRITER_LABEL, ...WRITER_APPROVAL } },
    "The review requests changes",
  ],
  [
    "an approval and an incomplete review",
    { snapshot: { ...WRITER_LABEL, ...WRITER_APPROVAL }, iteration: { status: "incomplete" } },
    "The review is incomplete",
  ],
  [
    "a repeated team review request",
    buildTeamRequestOptions(180, 120),
    "Another review was requested from `a team`",
  ],
  [
    "a team review request after the approval",
    buildTeamRequestOptions(30),
    "Another review was requested from `a team`",
  ],
  [
    "no CI and `expect_ci: false` before `ci_wait_seconds` has elapsed",
    {
      snapshot: { ...WRITER_LABEL, checks: [] },
      policy: { expect_ci: false, ci_wait_seconds: 60 },
      pull: { headSeenAt: getTimeBeforeNow(30) },
    },
    "No CI has reported yet",
  ],
])("planMerge does not merge with %s", ([, options, reason]) => {
  expect(computePlan(options)).toEqual({ writes: [], unmetReasons: [expect.stringContaining(reason)] });
});

test.for([
  [
    "an unlabelled fork with an own branch name",
    { snapshot: { ...OWN_BRANCH, ...WRITER_APPROVAL, isFork: true } },
  ],
  ["`merge: false`", { snapshot: { ...OWN_BRANCH, ...WRITER_APPROVAL }, policy: { merge: false } }],
  ["`mode: observe`", { snapshot: { ...OWN_BRANCH, ...WRITER_APPROVAL }, policy: { mode: "observe" } }],
])("planMerge evaluates no merge conditions for %s", ([, options]) => {
  expect(computePlan(options)).toEqual({ writes: [], unmetReasons: undefined });
});
