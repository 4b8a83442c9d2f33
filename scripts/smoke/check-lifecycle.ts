import { modelCall } from "#/db/schema/index.ts";
import { createCommits } from "#/lib/adapters/github/commits.ts";
import { executeWrite } from "#/lib/adapters/github/execute-write.ts";
import { hasMarker, SUMMARY_KEY } from "#/lib/domain/pull/markers.ts";
import { expectOnGitHub, type SmokeContext } from "./context.ts";
import { type PullObservation, pollUntil } from "./poll-runtime.ts";
import { type AssumptionResult, createResult } from "./report.ts";
import { requestThreadReply } from "./request-thread-reply.ts";
import { CORRECT_COMMIT, DEFECT_QUESTION } from "./sample-change.ts";
import { fetchCommit } from "./scratch-pull.ts";

/** Checks the runtime's review, reply, fix and merge of the pull request. */
export async function checkLifecycle(context: SmokeContext): Promise<void> {
  const { report, pull } = context;
  await report.requireAssumption("review", async () => {
    await pollUntil(context, isReviewPosted);
    return createResult(true, "The review was posted.");
  });
  await report.checkAssumption("shared-prompt-cache", () => checkSharedCache(context));
  await report.checkAssumption("markers", () => checkMarkers(context));
  await report.checkAssumption("newest-check-run", () => expectPassingCheck(context));
  await report.checkAssumption("reply", async () => {
    const { reply } = await requestThreadReply(context, DEFECT_QUESTION);
    return createResult(true, reply.url);
  });
  await report.checkAssumption("fix", () => checkFix(context));

  await report.requireAssumption("second-review", async () => {
    await pollUntil(context, isHeadReviewed);
    return expectPassingCheck(context);
  });
  await report.checkAssumption("merge", async () => {
    const { head } = await context.installation.readPull(pull);
    const { slug } = await context.services.github.getIdentity();
    await pull.addMergeLabel();
    await pollUntil(context, ({ snapshot }) => snapshot.state !== "open");
    return expectOnGitHub(context, { head, mergedBy: `${slug}[bot]` }, (snapshot) => ({
      head: snapshot.head,
      mergedBy: snapshot.mergedBy,
    }));
  });
}

function isHeadReviewed({ snapshot, history: { iterations, effects } }: PullObservation): boolean {
  const iteration = iterations.at(-1);
  return (
    iteration?.status === "complete" &&
    iteration.head === snapshot.head &&
    effects.every(({ status }) => status !== "pending")
  );
}

function isReviewPosted(observation: PullObservation): boolean {
  const { effects } = observation.history;
  return (
    isHeadReviewed(observation) &&
    effects.some(({ status, write }) => status === "sent" && write.kind === "review")
  );
}

function expectPassingCheck(context: SmokeContext): Promise<AssumptionResult> {
  return expectOnGitHub(context, { conclusion: "success" }, ({ ownCheck }) => ({
    conclusion: ownCheck?.conclusion,
  }));
}

async function checkSharedCache({ services }: SmokeContext): Promise<AssumptionResult> {
  const firstCalls = (await services.db.select().from(modelCall)).filter(
    ({ turn, attempt }) => turn === 1 && attempt === 1,
  );
  const hitCount = firstCalls.filter(({ cacheReadTokens }) => cacheReadTokens > 0).length;
  return createResult(hitCount > 0, `${hitCount} of ${firstCalls.length} first calls read cached tokens.`);
}

async function checkMarkers(context: SmokeContext): Promise<AssumptionResult> {
  const { row, history } = await pollUntil(context, isReviewPosted);
  const reviewKeys = history.effects.flatMap(({ key, status, write }) =>
    status === "sent" && write.kind === "review" ? key : [],
  );
  const keys = [SUMMARY_KEY, ...reviewKeys];
  return expectOnGitHub(context, keys, ({ comments, reviews }) =>
    keys.filter((key) => [...comments, ...reviews].some((post) => hasMarker(post, row.nonce, key))),
  );
}

/** Checks the fix command. If the App pushes no fix, one is pushed as the user, so that later checks can run. */
async function checkFix(context: SmokeContext): Promise<AssumptionResult> {
  const { installation, userApi, pull } = context;
  const { head } = await installation.readPull(pull);
  const { reply, history } = await requestThreadReply(context, "fix");
  const sha = history.effects.findLast(({ shas }) => shas !== null)?.shas?.at(-1);
  if (sha) {
    return expectOnGitHub(context, { head: sha, isNamedInReply: true }, (snapshot) => ({
      head: snapshot.head,
      isNamedInReply: reply.body.includes(sha),
    }));
  }
  const [userCommit] = (await createCommits(userApi, pull, await fetchCommit(userApi, pull, head), [
    CORRECT_COMMIT,
  ])) as [string];
  await executeWrite(
    userApi,
    pull,
    { kind: "move-branch", branch: pull.headBranch, from: head, sha: userCommit },
    null,
  );
  await pollUntil(context, ({ snapshot }) => snapshot.head === userCommit);
  if (history.respondIterations.length === 0) return createResult(false, `No fixer ran. See ${reply.url}`);
  return { status: "not_checked", message: `The model wrote no fix. See ${reply.url}` };
}
