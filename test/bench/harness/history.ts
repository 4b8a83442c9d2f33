import { aggregateDailyMetrics } from "#/db/queries/aggregate-metrics.ts";
import { storeDailyMetrics } from "#/db/queries/daily-metrics.ts";
import { FINDING_CATEGORIES } from "#/lib/domain/findings/severity.ts";
import { SIGN_IN_FILES } from "#/test/scenarios/sign-in-change.ts";
import { openDatabaseFromEnv } from "#/test/support/database.ts";
import { listFindingBackfillStatements } from "#/test/support/finding-backfill.ts";
import type { BenchmarkDeployment } from "./deployment.ts";

/**
 * The newest `OPEN_PULL_COUNT` pull requests are open. The oldest `DORMANT_PULL_COUNT` are the last
 * repository's only pull requests.
 */
const OPEN_PULL_COUNT = 200;
const DORMANT_PULL_COUNT = 60;

/**
 * Runs one real review, and then generates a year of earlier pull requests, for a total of `pullCount`. Each has a
 * review of nine calls, ten findings, three deliveries, a posted review and a notification. Their texts are short.
 */
export async function seedHistory(deployment: BenchmarkDeployment, pullCount: number): Promise<void> {
  const { github, repos, sql, waitUntil } = deployment;
  await repos[0]?.openPull({ title: "Add signing in", files: SIGN_IN_FILES });
  github.webhooks.release();
  await waitUntil(
    async () => (await sql`select from iteration where decision is not null`).length && deployment.isIdle(),
  );

  const repositoryIdsSql = `array[${repos.map(({ id }) => id)}]`;
  const executeInserts = (statements: string) =>
    // The rows are valid by construction, and foreign key checks would take longer than the inserts.
    sql.unsafe(`set session_replication_role = replica; ${statements}`);
  await executeInserts(buildPullAndIterationSql(pullCount - 1, repositoryIdsSql));
  await Promise.all([
    executeInserts(FINDINGS_SQL).then(() => seedFindingIndex(deployment)),
    ...[MODEL_CALLS_SQL, EVENTS_SQL].map(executeInserts),
  ]);
  await sql`vacuum analyze`;
  await seedDailyMetrics(deployment);
  await sql`checkpoint`;
}

const buildArrayLookupSql = (values: string[], indexSql: string) =>
  `(array['${values.join("', '")}'])[1 + (${indexSql}) % ${values.length}]`;

const buildPullAndIterationSql = (pullCount: number, repositoryIdsSql: string) => `
  insert into pull (repository_id, number, title, author, author_id, state, is_draft, head, base, base_ref,
    updated_at, synced_at, verdict, decision, attention_reasons, is_aggregated, is_merged_unfixed)
  select (${repositoryIdsSql})[case when n <= ${DORMANT_PULL_COUNT} then 20 else 1 + n % 19 end], n + 1,
    ${buildArrayLookupSql(["Fix", "Add", "Remove", "Speed up", "Rename"], "n")} || ' the ' ||
      ${buildArrayLookupSql(["basket", "checkout", "invoice", "search", "login", "catalogue", "refund"], "n")} || ' in module' || n,
    case when n <= ${pullCount} / 20 then 'former-author' else 'author-' || n % 17 end, 1000000 + n % 17,
    case when n > ${pullCount - OPEN_PULL_COUNT} then 'open' when n % 11 = 0 then 'closed' else 'merged' end,
    false, head, head, 'main', at, at, 'PASS', ${buildArrayLookupSql(["APPROVE", "APPROVE", "COMMENT", "REQUEST_CHANGES"], "n")},
    case when n > ${pullCount - OPEN_PULL_COUNT} and n % 3 = 0 then '["A finding is contested."]'::jsonb else '[]' end,
    true, n <= ${pullCount - OPEN_PULL_COUNT} and n % 13 = 0
  from generate_series(1, ${pullCount}) n,
    lateral (select md5(n::text) || '00000000' as head, now() - interval '365 days' * (1 - n / ${pullCount + 1}.0) as at) _;

  insert into iteration (pull_id, number, kind, status, head, base_ref, base_key, triggers, input_snapshot, policy,
    verdict, decision, created_at, due_at, started_at, ended_at)
  select id, 1, 'review', 'complete', head, 'main', 'main', (select triggers from iteration), '{}', '{}',
    verdict, decision, updated_at, updated_at, updated_at, updated_at + interval '1 second' * (20 + id % 280)
  from pull where id > 1;`;

const FINDINGS_SQL = `
  insert into finding (pull_id, number, raised_in, judged_in, original, status, severity, progress, located_at, location)
  select pull_id, n, iteration.id, iteration.id, templates[1 + (pull_id * 7 + n) % cardinality(templates)],
    ${buildArrayLookupSql(["fixed", "fixed", "fixed", "open", "dropped", "dismissed", "deferred"], "pull_id + n")},
    ${buildArrayLookupSql(["P0", "P1", "P1", "P2", "P2"], "n")}, '{}', head,
    jsonb_build_object('path', 'src/module' || pull_id % 997 || '/file' || n || '.ts', 'side', 'head', 'start', n, 'end', n)
  from iteration, generate_series(1, 10) n,
    (select array_agg(jsonb_build_object('title', 'A finding', 'category', category,
      'claim', 'A claim', 'evidence', '', 'assumptions', '', 'fix', 'A fix', 'suggestion', null,
      'sources', jsonb_build_array(jsonb_build_object('raisedBy', role)))) as templates
    from unnest(array['${FINDING_CATEGORIES.join("', '")}']) category, stage where role not in ('critic', 'judge')) _
  where pull_id > 1 order by pull_id;`;

/** The last 30 days' calls all count as this month's, so that the budgets have a full month to sum on any date. */
const MODEL_CALLS_SQL = `
  insert into model_call (iteration_id, part, role, task, account_id, attempt, turn, model, request_digest, prompt,
    input_tokens, output_tokens, reserved, cost, started_at, ended_at)
  select iteration.id, part, role, task, repository.account_id, 1, 1, model, '', '',
    input_tokens, output_tokens, reserved, cost,
    case when created_at > now() - interval '30 days' then greatest(created_at, date_trunc('month', now(), 'utc'))
      else created_at end,
    iteration.ended_at
  from iteration join pull on pull.id = pull_id join repository on repository.id = repository_id, model_call
  where pull_id > 1 order by iteration.id;`;

const EVENTS_SQL = `
  insert into delivery (guid, event, action, payload, pull_id, outcome, outcome_code, received_at)
  select id || '-' || n, 'pull_request', 'synchronize',
    jsonb_build_object('repository', jsonb_build_object('id', repository_id), 'sender', jsonb_build_object('login', author)),
    case when n = 1 then id end, case when n = 1 then 'Started iteration 1' else 'Ignored: Tribunal''s own event' end,
    case when n = 1 then 'acted' else 'own_event' end, updated_at
  from pull, generate_series(1, 3) n where id > 1 order by id;

  insert into effect (pull_id, key, status, write, created_at, sent_at)
  select id, 'review', 'sent', '{"kind": "review"}', updated_at, updated_at from pull where id > 1;

  insert into notification (pull_id, key, channel, event, body, status, attempts, created_at)
  select id, 'decision', 'team', 'decision', '', case when id % 9 = 0 then 'failed' else 'sent' end, 1, updated_at
  from pull where id > 1;

  insert into act (pull_id, source, kind, actor, head, created_at)
  select id, 'comment', ${buildArrayLookupSql(["review", "dismiss", "confirm", "pause", "fix"], "id")}, author, head, updated_at
  from pull where id > 1;

  insert into lesson (repository_id, text, paths, status, pull_id)
  select repository_id, 'A lesson', '[]', ${buildArrayLookupSql(["accepted", "accepted", "proposed"], "id / 10")}, id
  from pull where id % 10 = 0;

  insert into lesson_event (lesson_id, kind, actor, text, paths, created_at)
  select lesson.id, status, author, text, paths, updated_at from lesson join pull on pull.id = pull_id;`;

/** Backfills `finding_index`. Its secondary indexes are rebuilt once, which is much faster than per-row updates. */
async function seedFindingIndex({ sql }: BenchmarkDeployment): Promise<void> {
  const indexes = await sql`
    select indexname, indexdef from pg_indexes where tablename = 'finding_index' and indexname <> 'finding_index_pkey'`;
  const [insertStatement] = listFindingBackfillStatements();
  await sql.unsafe(`set session_replication_role = replica; truncate finding_index;
    set local work_mem = '256MB'; set local maintenance_work_mem = '512MB'; set local jit = off;
    analyze pull, iteration, finding;
    drop index ${indexes.map(({ indexname }) => indexname).join()};
    ${insertStatement}; ${indexes.map(({ indexdef }) => indexdef).join(";")}`);
}

/**
 * Fills `daily_figures`. Aggregating a year takes minutes, so only the newest days are aggregated, and the day with the
 * highest cost is copied to all days.
 */
async function seedDailyMetrics({ sql, env, repos }: BenchmarkDeployment): Promise<void> {
  await sql`update pull set is_aggregated = false where state = 'open'`;
  const { db, close } = await openDatabaseFromEnv(env);
  while (await aggregateDailyMetrics(db));
  const [costliestDay] = await sql`
    select to_date from (select distinct on (repository_id) * from daily_figures order by repository_id, day) first_days
    order by cost desc limit 1`;
  for (const { id } of repos) {
    const dayRows = await sql`
      select distinct to_char(updated_at at time zone 'utc', 'YYYY-MM-DD') as day from pull where repository_id = ${id}`;
    await storeDailyMetrics(db, id, new Map(dayRows.map(({ day }) => [day, costliestDay.to_date])));
  }
  await close();
  await sql`vacuum analyze daily_figures`;
}
