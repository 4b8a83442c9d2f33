import { computeDesiredWrites } from "#/lib/domain/desired-state/all-writes.ts";
import { computeOwnCheck } from "#/lib/domain/desired-state/check.ts";
import { evaluatePull } from "#/lib/domain/desired-state/evaluation.ts";
import { planEffects } from "#/lib/domain/desired-state/plan-effects.ts";
import { reviseFinding } from "#/lib/domain/findings/revise.ts";
import { listAttentionTexts } from "#/lib/domain/pull/attention.ts";
import { parseCommentActions } from "#/lib/domain/pull/comment-actions.ts";
import { applyHistoryChanges } from "#/lib/domain/pull/history-change.ts";
import { planActs } from "#/lib/domain/pull/plan-acts.ts";
import { planFindingHolds } from "#/lib/domain/pull/plan-finding-holds.ts";
import { planIteration } from "#/lib/domain/pull/plan-iteration.ts";
import { resolveAction } from "#/lib/domain/pull/resolve-action.ts";
import { planHoldAction } from "#/lib/workflows/actions/holds.ts";
import { buildFindingEvent, buildNumberedComment } from "#/test/support/pull-conversation.ts";
import {
  buildActor,
  buildFinding,
  buildIteration,
  buildPullState,
  type PullStateOptions,
} from "#/test/support/pull-state.ts";
import { storeEffects } from "./store-effects.ts";

const UNCHANGED_CODE_TRACKING = {
  isTouched: false,
  hasCodeChanged: false,
  pushedDiff: [],
  fixState: "intact",
};
const OPEN_RECHECK = {
  status: "open",
  stance: "none",
  reply: "The model's reply.",
  citations: [],
  verified: true,
};

/** Builds a finding that is posted as an inline comment. Its id and its number are both `findingNumber`. */
export const buildAnchoredFinding = (findingNumber: number, severity: string, fields = {}) => {
  const finding = buildFinding({
    id: findingNumber,
    number: findingNumber,
    severity,
    anchor: { line: findingNumber },
    ...fields,
  });
  return { ...finding, original: { ...finding.original, title: `Title of finding ${findingNumber}` } };
};

/**
 * Creates a reviewed, synced pull request in memory, for multi-step tests of the pure planning functions.
 * It has a finding for each of `severities`. Every mutating method ends with a sync.
 */
export function createInMemoryPull(
  severities: string[] = [],
  { iteration = {}, ...options }: PullStateOptions & { iteration?: object } = {},
) {
  const findings = severities.map((severity, index) => buildAnchoredFinding(index + 1, severity));
  let pullState = buildPullState({
    history: { iterations: [buildIteration(iteration)], findings },
    ...options,
  });
  let lastId = 1000;
  const listWrites = (kind: string) =>
    pullState.history.effects.flatMap(({ status, write }) =>
      status === "sent" && write.kind === kind ? write : [],
    );

  const pull = {
    /** The write kinds that the simulated GitHub rejects. */
    rejectedWriteKinds: [],
    listWrites,
    getState: () => pullState,
    planStart: () => planIteration(pullState).start,
    findHold: () => pullState.history.effects.find(({ status }) => status === "held"),
    getCheck: () => listWrites("check").find(({ head }) => head === pullState.snapshot.head),
    getSummary: () => listWrites("summary")[0]?.body,
    getLastReview: () => listWrites("review").at(-1),
    listReviewStates: () => pullState.snapshot.reviews.map((review) => review.state),
    listReplies: () => listWrites("review").flatMap(({ replies }) => replies.map(({ body }) => body)),
    listCommentBodies: () => listWrites("comment").map(({ body }) => body),
    listFindingStatuses: () => pullState.history.findings.map(({ status }) => status),
    listAttentionTexts: () => listAttentionTexts(evaluatePull(pullState).attentionReasons),

    sync() {
      pullState = { ...pullState, now: new Date(pullState.now.getTime() + 1000) };
      pullState = applyHistoryChanges(pullState, planActs(pullState, parseCommentActions(pullState)));
      pullState = applyHistoryChanges(pullState, planFindingHolds(pullState));
      const evaluation = evaluatePull(pullState);
      const writes = computeDesiredWrites(pullState, evaluation, computeOwnCheck(pullState, evaluation), []);
      pullState = storeEffects(pullState, planEffects(pullState, writes), pull.rejectedWriteKinds);
    },

    update({ snapshot = {}, policy = {}, ...fields }) {
      pullState = {
        ...pullState,
        ...fields,
        snapshot: { ...pullState.snapshot, ...snapshot },
        policy: { ...pullState.policy, ...policy },
      };
      pull.sync();
    },

    push: () => pull.update({ snapshot: { head: String(++lastId).repeat(10) } }),

    addComment(login: string, body: string) {
      pullState.snapshot.comments.push(buildNumberedComment(++lastId, login, body));
      pull.sync();
    },

    /** Posts `body` as the user `login` in the thread of the first posted finding. */
    replyToThread(login: string, body: string) {
      pullState.snapshot.threads[0].comments.push(buildNumberedComment(++lastId, login, body));
      pull.sync();
    },

    /**
     * Executes the dashboard `action` as the user `login`. Rejects with the `ActionError` if the action is not allowed.
     */
    async submitAction(login: string, action, head = pullState.snapshot.head) {
      const user = { ...buildActor(login), isAdmin: pullState.permissions.get(login) === "admin" };
      const resolution = resolveAction(action, head, user, pullState);
      if ("actionError" in resolution) throw resolution.actionError;
      const source = `dashboard:${++lastId}`;
      const act = { ...resolution, kind: action.kind, reason: action.reason, source, origin: null };
      pullState = applyHistoryChanges(pullState, [
        ...planActs(pullState, [{ ...act, actor: login, actorId: user.id }]),
        ...("holdId" in action ? await planHoldAction(pullState, action, login, null) : []),
      ]);
      pull.sync();
    },

    resolveHold: (kind: string) => pull.submitAction("colleague", { kind, holdId: pull.findHold().id }),

    /**
     * Finishes the iteration that is due. `recheck` is the model's recheck of F-1, `tracking` describes the changes
     * to the code of F-1, and `raisedFindings` are the new findings.
     */
    finishIteration({ recheck = null, tracking = {}, raisedFindings = [], outcome = {}, ...fields } = {}) {
      const { history, snapshot, now } = pullState;
      const { triggers } = pull.planStart();
      const id = history.iterations.length + 1;
      const { head, baseKey } = snapshot;
      const iteration = buildIteration({ id, number: id, head, baseKey, triggers, endedAt: now, ...fields });
      const revisionInputs = {
        rechecks: recheck ? [{ number: 1, ...OPEN_RECHECK, ...recheck }] : [],
        findings: raisedFindings.map(({ original, mergedInto }) => ({ ...original, mergedInto })),
        messages: triggers.messages,
        author: snapshot.author.login,
      };
      const revisedFindings = history.findings.map((finding) => {
        const trackedLocation = {
          location: finding.location,
          ...UNCHANGED_CODE_TRACKING,
          ...(finding.number === 1 && tracking),
        };
        const { event, ...revision } = reviseFinding(finding, trackedLocation, revisionInputs);
        const events = event
          ? [buildFindingEvent({ ...event, id: ++lastId, iterationId: id, createdAt: now })]
          : [];
        return { ...finding, ...revision, locatedAt: head, events: [...finding.events, ...events] };
      });
      const iterations = [
        ...history.iterations,
        { ...iteration, createdAt: now, outcome: { ...iteration.outcome, ...outcome } },
      ];
      const newFindings = raisedFindings.map((finding) => ({ ...finding, raisedIn: id, locatedAt: head }));
      pull.update({ history: { ...history, iterations, findings: [...revisedFindings, ...newFindings] } });
    },
  };
  pull.sync();
  return pull;
}
