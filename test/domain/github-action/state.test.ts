import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { advanceState } from "#/lib/domain/github-action/advance-state.ts";
import { applyDismissals, listDismissalRequests } from "#/lib/domain/github-action/dismissals.ts";
import { buildReview } from "#/lib/domain/github-action/posts.ts";
import { EMPTY_STATE } from "#/lib/domain/github-action/state.ts";
import {
  deriveSigningKey,
  MARKER_NONCE,
  REVIEW_KEY,
  readState,
  renderStateMarker,
} from "#/lib/domain/github-action/state-marker.ts";
import { addMarker, buildFindingKey, SUMMARY_KEY } from "#/lib/domain/pull/markers.ts";

const FINDING_LOCATION = { path: "a.ts", side: "head", start: 1, end: 1 };
const BOT_AUTHOR = { login: "github-actions[bot]", isBot: true };
const USER_AUTHOR = { login: "author", isBot: false };
const EMPTY_PANEL_OUTPUT = { findings: [], rechecks: [], walkthrough: [], positives: [] };

function buildIteration(id, status = "complete") {
  return {
    id,
    status,
    head: `head${id}`,
    mergeBase: "base",
    baseKey: "main",
    policyDigest: "",
    finishedAt: 100,
  };
}

function buildState(findingOverrides = [{}]) {
  const findings = findingOverrides.map((overrides, index) => ({
    number: index + 1,
    disposition: "kept",
    severity: "P0",
    category: "logic_error",
    location: FINDING_LOCATION,
    title: "Title -->",
    claim: "Claim",
    evidence: "",
    assumptions: "",
    fix: "",
    suggestion: null,
    sources: [],
    ...overrides,
  }));
  return advanceState(EMPTY_STATE, buildIteration(1), new Map(), { ...EMPTY_PANEL_OUTPUT, findings });
}

const ONE_FINDING_STATE = buildState();
const SIGNING_KEY = deriveSigningKey("secret", 1);
const buildSummary = (signingKey) => ({
  author: BOT_AUTHOR,
  isAuthoredByApp: true,
  body: renderStateMarker(SUMMARY_KEY, ONE_FINDING_STATE, signingKey),
});
const readPostedState = (posts) =>
  readState({ comments: [], reviews: [], threads: [], ...posts }, SIGNING_KEY);
const SUMMARY_COMMENT = buildSummary(SIGNING_KEY);
const BOT_REVIEW = {
  ...SUMMARY_COMMENT,
  body: renderStateMarker(REVIEW_KEY, ONE_FINDING_STATE, SIGNING_KEY),
};

test.each([
  ["the bot's summary", { comments: [SUMMARY_COMMENT] }, 1],
  ["the bot's review", { reviews: [BOT_REVIEW] }, 1],
  ["another workflow's comment", { comments: [buildSummary(deriveSigningKey("", 1))] }, 0],
  ["another pull request's summary", { comments: [buildSummary(deriveSigningKey("secret", 2))] }, 0],
  [
    "a user's comment",
    { comments: [{ ...SUMMARY_COMMENT, author: USER_AUTHOR, isAuthoredByApp: false }] },
    0,
  ],
  ["a user's review", { reviews: [{ ...BOT_REVIEW, author: USER_AUTHOR, isAuthoredByApp: false }] }, 0],
  ["a user's comment that the bot edited", { comments: [{ ...SUMMARY_COMMENT, isAuthoredByApp: false }] }, 0],
  ["a summary that a user edited", { comments: [{ ...SUMMARY_COMMENT, author: USER_AUTHOR }] }, 0],
  ["a review that a user edited", { reviews: [{ ...BOT_REVIEW, isEditedByOtherUser: true }] }, 0],
  [
    "a marker quoted by the bot",
    { comments: [{ ...SUMMARY_COMMENT, body: `Quote:\n${SUMMARY_COMMENT.body}` }] },
    0,
  ],
  [
    "a corrupt marker",
    { comments: [{ ...SUMMARY_COMMENT, body: SUMMARY_COMMENT.body.replace(/.{40} -->\n\n/, " -->") }] },
    0,
  ],
])("findings are read only from an authentic state marker: %s", (_, posts, findingCount) => {
  expect(readPostedState(posts).findings).toHaveLength(findingCount);
});

test("without a valid state, finding numbers continue after those of the bot's threads", () => {
  const threads = [
    {
      comments: [
        { isAuthoredByApp: true, body: "<!-- tribunal:v1 action/finding:4 -->\n🔴 P0 · **F-4** Title" },
      ],
    },
    { comments: [{ isAuthoredByApp: false, body: "🔴 P0 · **F-9** Title" }] },
  ];
  expect(readPostedState({ threads }).nextNumber).toBe(5);
});

test("a review's state replaces an older summary's", () => {
  const body = renderStateMarker(
    REVIEW_KEY,
    advanceState(ONE_FINDING_STATE, buildIteration(2), new Map(), EMPTY_PANEL_OUTPUT),
    SIGNING_KEY,
  );
  expect(
    readPostedState({ comments: [SUMMARY_COMMENT], reviews: [{ ...BOT_REVIEW, body }] }).iterations,
  ).toHaveLength(2);
});

test("a review of 100 long findings fits GitHub's limit, and its state contains every finding", () => {
  const generateText = (seed) =>
    Array.from({ length: 8 }, (_, index) => hash("sha256", `${seed}/${index}`)).join("\n");
  const state = buildState(
    Array.from({ length: 100 }, (_, index) => ({
      claim: generateText(index),
      evidence: generateText(-index),
    })),
  );
  const policy = { inline_p2: false, max_inline_comments: 10 };
  const runResult = {
    head: "head1",
    state,
    files: [],
    policy,
    failures: [],
    scope: { files: [] },
    runUrl: "https://run",
    signingKey: SIGNING_KEY,
  };
  const { body } = buildReview(runResult, { hasInlineComments: true }).write;

  expect(Buffer.byteLength(body)).toBeLessThan(65_536);
  expect(body).toContain("(https://run)");
  const storedState = readPostedState({ reviews: [{ ...BOT_REVIEW, body }] });
  expect(storedState.findings).toHaveLength(100);
  expect(buildReview({ ...runResult, state: storedState }, { hasInlineComments: true })).toBeNull();
});

test.each([
  ["complete", "fixed"],
  ["incomplete", "open"],
])("a fix that a %s review confirms leaves the finding %s", (status, expectedStatus) => {
  const trackedLocation = {
    location: FINDING_LOCATION,
    isTouched: true,
    hasCodeChanged: true,
    pushedDiff: [],
    fixState: "intact",
  };
  const rechecks = [{ number: 1, status: "fixed", stance: "none", reply: "", citations: [], verified: true }];
  const state = advanceState(ONE_FINDING_STATE, buildIteration(2, status), new Map([[1, trackedLocation]]), {
    ...EMPTY_PANEL_OUTPUT,
    rechecks,
  });
  expect(state.findings[0].status).toBe(expectedStatus);
});

test.each([
  ["another writer", { login: "colleague" }, "dismissed", 0],
  ["the author as an admin", { permission: "admin" }, "dismissed", 0],
  ["the author as a writer", {}, "open", 1],
  ["a reader", { login: "outsider", permission: "read" }, "open", 1],
  ["a writer with no reason", { login: "colleague", body: "/tribunal dismiss F-1" }, "open", 1],
  ["a writer before it was raised", { login: "colleague", createdAtSeconds: 99 }, "open", 0],
  ["a bot", { login: "other[bot]" }, "open", 0],
])(
  "a P0 dismissal is applied only if it is valid and authorized: %s",
  (_, request, expectedStatus, noticeCount) => {
    const {
      login = "author",
      permission = "write",
      body = "/tribunal dismiss F-1 It is intended.",
      createdAtSeconds = 100,
    } = request;
    const comment = {
      author: { login, isBot: login.endsWith("[bot]") },
      body,
      createdAt: new Date(createdAtSeconds * 1000),
    };
    const requests = listDismissalRequests(
      { comments: [comment], reviews: [], threads: [] },
      ONE_FINDING_STATE,
    );
    const { state, notices } = applyDismissals(
      ONE_FINDING_STATE,
      requests.map((dismissalRequest) => ({ ...dismissalRequest, permission })),
      "author",
    );

    expect(state.findings[0].status).toBe(expectedStatus);
    expect(notices).toHaveLength(noticeCount);
  },
);

test.each([
  ["resolve", {}, [2, 3], 1],
  ["resolve: not relevant", {}, [2, 3], 1],
  ["resolve F-3", {}, [3], 0],
  ["resolve F-1", {}, [], 1],
  ["resolve F-1: checked upstream", {}, [1], 0],
  ["resolve F-2: is this wrong?", {}, [], 1],
  ["resolve", { threadKey: buildFindingKey(2) }, [2], 0],
  ["resolve", { threadKey: "other" }, [], 0],
  ["resolve", { permission: "read" }, [], 3],
  ["resolve", { createdAtSeconds: 99 }, [], 0],
  ["resolve", { reopenedNumber: 2 }, [3], 1],
])(
  "`/tribunal %s` with %j dismisses %j of a P0, a P1 and a P2",
  (command, options, expectedFindingNumbers, noticeCount) => {
    const { threadKey, reopenedNumber, permission = "write", createdAtSeconds = 100 } = options;
    const initialState = buildState(["P0", "P1", "P2"].map((severity) => ({ severity })));
    initialState.iterations.push({ ...buildIteration(2), finishedAt: 200 });
    if (reopenedNumber)
      initialState.findings[reopenedNumber - 1].events.push({ kind: "reopened", iterationId: 2 });
    const comment = {
      author: { login: "colleague", isBot: false },
      body: `/tribunal ${command}`,
      createdAt: new Date(createdAtSeconds * 1000),
    };
    const firstComment = {
      author: BOT_AUTHOR,
      isAuthoredByApp: true,
      body: addMarker(MARKER_NONCE, threadKey, ""),
    };
    const posts = threadKey ? { threads: [{ comments: [firstComment, comment] }] } : { comments: [comment] };
    const requests = listDismissalRequests(
      { comments: [], reviews: [], threads: [], ...posts },
      initialState,
    );
    const { state, notices } = applyDismissals(
      initialState,
      requests.map((request) => ({ ...request, permission })),
      "author",
    );

    expect(state.findings.flatMap(({ number, status }) => (status === "dismissed" ? number : []))).toEqual(
      expectedFindingNumbers,
    );
    expect(notices).toHaveLength(noticeCount);
  },
);
