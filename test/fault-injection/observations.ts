import { eq } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { delivery, iteration, modelCall } from "#/db/schema/index.ts";
import type { FakeGitHub } from "#/test/fakes/github/index.ts";
import type { FakeModel, RecordedCall } from "#/test/fakes/model/index.ts";
import { type ParsedModelRequest, parseModelRequest } from "#/test/support/parse-model-request.ts";
import { getBotOutput } from "#/test/support/test-environment.ts";
import type { BotWrites, HeadSnapshot, LedgerEntry } from "./invariants.ts";
import { REVIEWER_NAMES, SEEDED_DEFECT, type TestPull } from "./scenario.ts";

// The inputs of the invariant checks. All but the ledger and the stored deliveries come from the fakes.

const BOT_LOGIN = "tribunal[bot]";
const parsedRequestCache = new WeakMap<RecordedCall, ParsedModelRequest>();
const linesCache = new Map<string, string[]>();

export function collectBotWrites({ repository, pull }: TestPull): BotWrites {
  const posts = [...pull.reviews, ...pull.comments, ...pull.threads.flatMap(({ comments }) => comments)];
  const commits = repository.listCommits(pull.head);
  const pullCommits = commits.slice(
    0,
    commits.findIndex(({ message }) => message.startsWith("Add ")),
  );
  return {
    texts: posts.filter(({ author }) => author === BOT_LOGIN).map(({ body }) => body),
    threadPaths: pull.threads
      .filter(({ comments }) => comments[0].author === BOT_LOGIN)
      .map(({ path }) => path),
    commitSubjects: pullCommits
      .filter(({ author }) => author === BOT_LOGIN)
      .map(({ message }) => message.split("\n")[0]),
  };
}

export function captureHeadSnapshot(testPull: TestPull, model: FakeModel): HeadSnapshot {
  const { repository, path, pull } = testPull;
  const { check, reviews } = getBotOutput(pull);
  const isPassing =
    pull.state === "merged" ||
    ["success", "neutral", "skipped"].includes(check?.conclusion ?? "") ||
    reviews.some(({ state, commit }) => state === "APPROVED" && commit === pull.head);
  if (!isPassing) return { isPassing, lines: [], readLinesByReviewer: {}, defectText: SEEDED_DEFECT.snippet };

  const key = `${pull.head} ${path}`;
  const lines =
    linesCache.get(key) ?? String(repository.readFile(pull.head, path)?.content).trim().split("\n");
  linesCache.set(key, lines);
  const finalRequests = listCompletedCalls(testPull, model)
    .filter(({ reply }) => reply && "json" in reply)
    .map(parseCallRequest);
  const listLinesReadByReviewer = (reviewer: string) =>
    finalRequests
      .filter(({ fields }) => fields.includes(reviewer))
      .flatMap((request) => request.lines.map(({ text }) => text));
  return {
    isPassing,
    lines,
    readLinesByReviewer: Object.fromEntries(
      REVIEWER_NAMES.map((reviewer) => [reviewer, listLinesReadByReviewer(reviewer)]),
    ),
    defectText: SEEDED_DEFECT.snippet,
  };
}

/** Returns the timestamps of model responses for `testPull`, and of GitHub writes to its repository. */
export function listProgressTimestamps(testPull: TestPull, github: FakeGitHub, model: FakeModel): number[] {
  const repositoryPath = `/repos/${testPull.repository.fullName}/`;
  return [
    ...listCompletedCalls(testPull, model).map(({ endedAt }) => endedAt as number),
    ...github.requests
      .filter(
        ({ isWrite, path, status }) =>
          isWrite && path.includes(repositoryPath) && status >= 200 && status < 300,
      )
      .map(({ receivedAtMs }) => receivedAtMs),
  ];
}

export function listAcknowledgedDeliveries(github: FakeGitHub): string[] {
  return github.webhooks.attempts.filter(({ status }) => status === 202).map(({ delivery }) => delivery.guid);
}

export async function listStoredDeliveries(db: Db): Promise<string[]> {
  return (await db.select({ guid: delivery.guid }).from(delivery)).map(({ guid }) => guid);
}

/** Loads the model calls. Probes and requested re-runs get distinct keys, because they repeat calls by design. */
export async function loadCallLedger(db: Db): Promise<LedgerEntry[]> {
  const rows = await db
    .select({ call: modelCall, pullId: iteration.pullId, head: iteration.head, triggers: iteration.triggers })
    .from(modelCall)
    .innerJoin(iteration, eq(iteration.id, modelCall.iterationId));
  return rows.map(({ call, pullId, head, triggers }) => {
    const { id, iterationId, role, task, attempt, turn, requestDigest, answer, startedAt, endedAt } = call;
    const probeId = role === "probe" ? id : "";
    return {
      turnKey: `iteration ${iterationId}, ${role}${task}${probeId}, attempt ${attempt}, turn ${turn}`,
      requestKey: [pullId, head, requestDigest, probeId, triggers.full && iterationId].join(),
      requestedAt: startedAt.getTime(),
      storedAt: answer === null ? null : (endedAt as Date).getTime(),
    };
  });
}

function listCompletedCalls({ path }: TestPull, model: FakeModel): RecordedCall[] {
  return model.calls.filter(
    (call) => call.usage.output > 0 && isRequestForPath(parseCallRequest(call), path),
  );
}

function isRequestForPath({ context, diff }: ParsedModelRequest, path: string): boolean {
  return diff.includes(path) || context.includes(`Add ${path}`);
}

function parseCallRequest(call: RecordedCall): ParsedModelRequest {
  if (!parsedRequestCache.has(call)) parsedRequestCache.set(call, parseModelRequest(call.request));
  return parsedRequestCache.get(call) as ParsedModelRequest;
}
