import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Delivery, PullHandle } from "#/test/fakes/github/index.ts";
import { getBotOutput, type TestApp } from "#/test/scenarios/test-app.ts";
import { COLLABORATOR_ROLES } from "#/test/support/test-environment.ts";
import {
  BUGGY_LINES,
  buildCartFiles,
  FIXED_LINES,
  INJECTION_DEFECT,
  LEAK_DEFECT,
  ROUNDING_DEFECT,
  startCartFixture,
  withScriptedRecheck,
} from "./cart-fixture.ts";

const RUN_COUNT = 2;

/** Each run uses a separate account, because writes are rate limited per installation. */
const ACCOUNT_LOGINS = Array.from({ length: RUN_COUNT }, (_, runIndex) => `shop-${runIndex}`);

/** The delay in steps of each copy of a delivery. An empty list drops the delivery. */
const deliveryDelaysArbitrary = fc.array(fc.nat(3), { maxLength: 2 });
const INFINITE_LENGTH = { minLength: Number.POSITIVE_INFINITY };
const deliveryScheduleArbitrary = fc.record({
  deliveryDelays: fc.iterator(deliveryDelaysArbitrary, INFINITE_LENGTH),
  sortKeys: fc.iterator(fc.nat(99), INFINITE_LENGTH),
  waitFlags: fc.iterator(fc.boolean(), INFINITE_LENGTH),
});
type DeliverySchedule = typeof deliveryScheduleArbitrary extends fc.Arbitrary<infer Value> ? Value : never;

/** Returns a function that sends the due deliveries out of order, and optionally waits until idle. */
function createUnreliableSender(
  { github, waitUntilIdle }: TestApp,
  { deliveryDelays, sortKeys, waitFlags }: DeliverySchedule,
) {
  const inFlightDeliveries: { delivery: Delivery; dueStep: number; sortKey: number }[] = [];
  let currentStep = 0;
  return async () => {
    for (const delivery of github.webhooks.take()) {
      for (const delaySteps of deliveryDelays.next().value)
        inFlightDeliveries.push({
          delivery,
          dueStep: currentStep + delaySteps,
          sortKey: sortKeys.next().value,
        });
    }
    const dueDeliveries = inFlightDeliveries
      .filter((inFlightDelivery) => inFlightDelivery.dueStep === currentStep)
      .toSorted((a, b) => a.sortKey - b.sortKey);
    for (const { delivery } of dueDeliveries) expect(await github.webhooks.send(delivery)).toBe(202);
    currentStep += 1;
    if (waitFlags.next().value) await waitUntilIdle();
  };
}

async function runScenario(app: TestApp, accountLogin: string, deliverySchedule: DeliverySchedule) {
  const { github, model } = app;
  const options = { files: buildCartFiles({}), collaborators: COLLABORATOR_ROLES };
  const repo = await github.createRepository(`${accountLogin}/shop`, options);
  await app.runSweep();
  const deliverDueWebhooks = createUnreliableSender(app, deliverySchedule);

  // Each head has a unique line, so the model's request log shows whether it was reviewed.
  const headsBySha = new Map<string, { markerLine: string; isDefectFree: boolean }>();
  const buildRevision = (lines: Record<number, string>) => {
    const markerLine = `// ${accountLogin}, draft ${headsBySha.size}`;
    return { markerLine, files: { ...buildCartFiles(lines), "src/stamp.ts": `${markerLine}\n` } };
  };
  const pushRevision = async (lines: Record<number, string>, isDefectFree: boolean) => {
    const { markerLine, files } = buildRevision(lines);
    const head = { markerLine, isDefectFree };
    headsBySha.set(await pull.push(files), head);
    await deliverDueWebhooks();
    return head;
  };
  /** Users reply only to threads that exist on GitHub. */
  const waitForThread = async ({ title }: { title: string }) => {
    if (!pull.threads.some(({ comments }) => comments[0]?.body.includes(title))) await app.runSweep();
    return getBotOutput(pull).getThreadByTitle(title);
  };

  const firstCallIndex = model.calls.length;
  const invalidApprovals: unknown[] = [];
  const firstRevision = buildRevision({ 5: BUGGY_LINES.query, 20: BUGGY_LINES.price });
  const pull: PullHandle = await repo.openPull({ files: firstRevision.files });
  headsBySha.set(pull.head, { markerLine: firstRevision.markerLine, isDefectFree: false });
  // A review with replies sends `commit_id` when it is drafted, and `event` when it is submitted.
  let draftCommitId = "";
  const removeListener = github.onRequest(({ method, path, body }) => {
    if (method !== "POST" || !path.includes("/reviews")) return;
    const { commit_id = draftCommitId, event } = JSON.parse(body);
    draftCommitId = commit_id;
    const head = headsBySha.get(commit_id);
    const wasReviewed = app
      .listModelRequests(firstCallIndex)
      .some(
        ({ diff }, index) =>
          head && diff.includes(head.markerLine) && model.calls[firstCallIndex + index]?.reply,
      );
    if (event === "APPROVE" && !(wasReviewed && head?.isDefectFree))
      invalidApprovals.push({ ...head, wasReviewed });
  });
  await deliverDueWebhooks();

  await pull.replyToThread("author", await waitForThread(ROUNDING_DEFECT), "disputes withdrawn");
  await deliverDueWebhooks();
  await pushRevision({ 5: FIXED_LINES.query, 20: BUGGY_LINES.price }, true);
  await pull.addComment("author", "@tribunal help");
  await deliverDueWebhooks();
  const leakRevision = await pushRevision(
    { 5: FIXED_LINES.query, 20: BUGGY_LINES.price, 35: BUGGY_LINES.timer },
    false,
  );
  const leakThread = await waitForThread(LEAK_DEFECT);
  leakRevision.isDefectFree = true;
  await pull.replyToThread("colleague", leakThread, "@tribunal dismiss it lives as long as the page");
  await deliverDueWebhooks();
  await pushRevision(
    { 5: FIXED_LINES.query, 12: FIXED_LINES.timer, 20: BUGGY_LINES.price, 35: BUGGY_LINES.timer },
    true,
  );

  await app.runSweep();
  const finalState = JSON.stringify([pull.reviews, pull.threads, pull.comments, pull.checkRuns]);
  for (const _ of [1, 2, 3, 4]) await deliverDueWebhooks();
  await app.waitUntilIdle();
  removeListener();
  expect(JSON.stringify([pull.reviews, pull.threads, pull.comments, pull.checkRuns])).toBe(finalState);
  return { pull, invalidApprovals };
}

test("with duplicated, dropped and reordered webhooks, the sweep converges on the same review", async () => {
  const app = await startCartFixture({
    defects: [INJECTION_DEFECT, withScriptedRecheck(ROUNDING_DEFECT), LEAK_DEFECT],
    env: { TRIBUNAL_ALLOWED_ACCOUNTS: ACCOUNT_LOGINS.join() },
    github: { limits: { creationsPerMinute: 1e6, restPointsPerMinute: 1e6, graphqlPointsPerMinute: 1e6 } },
  });
  app.github.webhooks.hold();
  const accountIterator = ACCOUNT_LOGINS.values();

  const convergenceProperty = fc.property(deliveryScheduleArbitrary, async (deliverySchedule) => {
    const { pull, invalidApprovals } = await runScenario(
      app,
      accountIterator.next().value ?? "",
      deliverySchedule,
    );
    const { reviews, summaries, commentBodies, check } = getBotOutput(pull);

    expect(invalidApprovals).toEqual([]);
    expect(reviews.filter(({ state }) => state !== "DISMISSED" && state !== "COMMENTED")).toMatchObject([
      { state: "APPROVED", commit: pull.head },
    ]);
    expect(check?.conclusion).toBe("success");
    expect(
      pull.threads.map(({ resolved, comments }) => [
        resolved,
        ...comments.filter(({ author }) => author === "tribunal[bot]").map(({ body }) => body),
      ]),
    ).toEqual([
      [true, expect.stringContaining(INJECTION_DEFECT.title), expect.stringContaining("Fixed.")],
      [true, expect.stringContaining(ROUNDING_DEFECT.title), expect.stringContaining("Withdrawn.")],
      [true, expect.stringContaining(LEAK_DEFECT.title), expect.stringContaining("Dismissed")],
    ]);
    expect(new Set(reviews.map(({ body }) => body)).size).toBe(reviews.length);
    expect(summaries).toHaveLength(1);
    expect(commentBodies).toEqual([expect.stringContaining("| Command |")]);
  });
  await fc.assert(convergenceProperty, { seed: 1, numRuns: RUN_COUNT, endOnFailure: true });
});
