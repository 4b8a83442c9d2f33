import { computeBilledInputTokens } from "#/test/fakes/model/index.ts";
import { loadNpmChange, type NpmChange } from "#/test/support/npm-changes.ts";
import type { PanelScript } from "#/test/support/scripted-panel.ts";
import { type BenchmarkRow, buildBenchmarkRow } from "./harness/benchmark-row.ts";
import { loadPlainHunks } from "./harness/plain-diff.ts";
import { FINDING_COUNT, seedDefects } from "./harness/seeded-defects.ts";
import { withServer } from "./harness/server.ts";

const TOOL_TURN_COUNT = 2;

const TOOL_RESULT_CHARACTER_COUNT = 500 * 4;
const SOURCE_PATH = "src/v4/core/schemas.ts";

/** Each reviewer has about 1,000 characters of instructions, and matches every file. */
const CUSTOM_REVIEWERS = ["accessibility", "migrations"].map((name) => ({
  name,
  instructions: `Check each changed line against the team's ${name} checklist. `.repeat(16),
}));

/** Compares billed input with and without custom reviewers. Every role takes the same number of tool turns. */
export async function measureCustomReviewers(): Promise<BenchmarkRow[]> {
  const zodChange = await loadNpmChange("zod");
  const script = {
    defects: seedDefects(await loadPlainHunks(zodChange), FINDING_COUNT),
    interceptRequest: await createToolTurnInterceptor(zodChange),
  };
  const runReview = (policy: object) =>
    withServer({ ...script, policy }, async (server) =>
      server.openPull(await server.createRepository(zodChange), zodChange),
    );
  const baselineReview = await runReview({});
  const { calls } = await runReview({ custom_reviewers: CUSTOM_REVIEWERS });
  const expectedCallCount = baselineReview.calls.length + CUSTOM_REVIEWERS.length * (TOOL_TURN_COUNT + 1);
  if (calls.length !== expectedCallCount)
    throw new Error(`${calls.length} model calls were made; expected ${expectedCallCount}`);

  const baselineInputTokens = computeBilledInputTokens(baselineReview.calls);
  return [
    buildBenchmarkRow(
      "billed input with two custom reviewers, zod",
      Math.round(computeBilledInputTokens(calls)),
      "tokens",
      {
        baseline: Math.round(baselineInputTokens),
        atMost: Math.floor(1.25 * baselineInputTokens),
      },
    ),
  ];
}

/** Makes every role read two ranges of zod's source, of about 500 tokens each, before it responds. */
async function createToolTurnInterceptor({
  runGit,
  head,
}: NpmChange): Promise<PanelScript["interceptRequest"]> {
  const numberedSource = (await runGit("show", `${head}:${SOURCE_PATH}`)).replace(/^/gm, "00|");
  const getLineNumberAfterTurns = (turnCount: number) =>
    numberedSource.slice(0, turnCount * TOOL_RESULT_CHARACTER_COUNT).split("\n").length;
  return ({ turn }) => {
    if (turn > TOOL_TURN_COUNT) return undefined;
    const input = {
      path: SOURCE_PATH,
      start_line: getLineNumberAfterTurns(turn - 1),
      end_line: getLineNumberAfterTurns(turn) - 1,
    };
    return { toolCalls: [{ name: "read_file", input }] };
  };
}
