import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import type { Db } from "#/db/database.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { createRuntime } from "#/lib/server/runtime.ts";
import { runSweepJob } from "#/lib/workflows/sweep/sweep.ts";
import { createUserApi } from "#/test/support/api.ts";
import { COLLABORATOR_ROLES, createTestEnvironment } from "#/test/support/test-environment.ts";
import {
  type BenchmarkRow,
  buildBenchmarkRow,
  measureMedian,
  measureSeconds,
} from "./harness/benchmark-row.ts";

const DRAFT_POLICY = {
  block_at_p1: 3,
  severity_rules: [
    { path: ["src/area1/**"], category: ["logic_error"], raise: "P0" },
    { path: ["*.test.ts", "scripts/"], cap: "P2" },
    { reviewer: ["standards"], ignore: true },
  ],
};

/** Measures a replay of 5,000 pull requests, each with two reviews and six findings, two of them fixed. */
export async function measurePolicyReplay(): Promise<BenchmarkRow[]> {
  const environment = await createTestEnvironment();
  const repo = await environment.github.createRepository("acme/shop", { collaborators: COLLABORATOR_ROLES });
  const runtime = await createRuntime(readEnvironment(environment.env));
  try {
    await runSweepJob(runtime.services);
    await seedReviews(runtime.db, repo.id);
    // The embedded database has blocked the event loop, which delayed the closing of idle connections.
    await sleep(1000);
    const { client } = await createUserApi({ github: environment.github, runtime }, "maintainer");
    const replayPolicy = (policyValues) =>
      client.policy.repository.replay({ repositoryId: repo.id, values: policyValues });
    const unchangedReplay = await replayPolicy({});
    if (unchangedReplay.reviews !== 10_000 || unchangedReplay.changed > 0)
      throw new Error(
        `An unchanged policy changed ${unchangedReplay.changed} of ${unchangedReplay.reviews} reviews; expected 0 of 10000`,
      );
    const medianSeconds = await measureMedian(3, () => measureSeconds(() => replayPolicy(DRAFT_POLICY)));
    return [buildBenchmarkRow("policy replay, 10,000 reviews", medianSeconds, "s", { atMost: 2 })];
  } finally {
    await runtime.close();
    await environment.close();
  }
}

async function seedReviews(db: Db, repositoryId: number) {
  await db.execute(sql`
    insert into pull (repository_id, number, title, state)
    select ${repositoryId}, n, 'Change ' || n, 'merged' from generate_series(1, 5000) n`);
  await db.execute(sql`
    insert into iteration (pull_id, number, kind, status, head, base_ref, base_key, triggers, input_snapshot, policy, due_at, ended_at)
    select id, n, 'review', 'complete', md5(id || '/' || n), 'main', 'main', '{}', '{}', '{}', now(), now()
    from pull, generate_series(1, 2) n order by id, n`);
  await db.execute(sql`
    insert into finding (pull_id, number, raised_in, judged_in, original, status, severity, progress, located_at, location, grading)
    select pull_id, n, id, id, jsonb_build_object('title', 'Finding ' || n, 'claim', repeat(head, 40)),
      case when n <= 2 then 'fixed' else 'open' end, 'P1',
      '{"disputes": 0, "answered": false, "attempted": false, "contested": null}', head, '{}',
      jsonb_build_object(
        'category', 'logic_error', 'severity', 'P1', 'onReadCode', false, 'partOf', null,
        'path', 'src/area' || (id + n) % 17 || '/file' || id || '.ts',
        'raisedBy', jsonb_build_array(case when n % 3 = 0 then 'standards' else 'robustness' end))
    from iteration, generate_series(1, 6) n where number = 1`);
  await db.execute(sql`
    insert into finding_event (finding_id, iteration_id, actor, kind, text)
    select id, raised_in + 1, 'recheck', 'fixed', '' from finding where status = 'fixed'`);
  await db.execute(sql`analyze`);
}
