import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import pLimit from "p-limit";
import { GitError } from "#/lib/adapters/git/errors.ts";
import { getCacheDirectory } from "#/lib/cli/cache-directory.ts";
import type { EvalCase } from "#/lib/cli/eval/case.ts";
import { openCommitChange } from "#/lib/cli/eval/commit-change.ts";
import { commitCase, type OpenedChange } from "#/lib/cli/eval/local-change.ts";
import { CaseError, readCases } from "#/lib/cli/eval/read-cases.ts";
import { renderEvaluationJson, renderEvaluationMarkdown } from "#/lib/cli/eval/report.ts";
import { type CaseResult, type RunCaseOptions, runCase } from "#/lib/cli/eval/run-case.ts";
import { EXIT_STATUS, UsageError } from "#/lib/cli/exit.ts";
import { createCliModel, resolveModelOption } from "#/lib/cli/model.ts";
import { resolvePullTarget } from "#/lib/cli/review-input/pull-target.ts";
import { formatCountWithNoun, replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import type { EffortLevel } from "#/lib/domain/policy/effort.ts";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { createMemoryLedger } from "#/lib/engine/budget/memory-ledger.ts";
import { addRegionalPrices } from "#/lib/engine/budget/regional-prices.ts";
import { type Environment, readEnvironment } from "#/lib/server/config/environment.ts";
import { readInstancePolicy } from "#/lib/server/config/instance-policy.ts";

/** The keys are CLI flags. `answers` is the response cache directory, and `list` only lists the cases. */
type EvalOptions = {
  effort?: EffortLevel;
  model?: string;
  matchModel?: string;
  maxUsd: number;
  answers?: string;
  baseline: boolean;
  list?: boolean;
  format: keyof typeof RENDERER_BY_FORMAT;
};

const RENDERER_BY_FORMAT = { md: renderEvaluationMarkdown, json: renderEvaluationJson };
const BUILT_IN_CASES_DIRECTORY = fileURLToPath(new URL("../lib/cli/eval/cases", import.meta.url));
const CASE_CONCURRENCY = 3;

export async function runEvalCommand(paths: string[], options: EvalOptions): Promise<number> {
  const cases = await readCases(paths.length > 0 ? paths : [BUILT_IN_CASES_DIRECTORY]).catch(
    rethrowAsUsageError,
  );
  if (options.list) {
    process.stdout.write(
      `${options.format === "json" ? JSON.stringify(cases.map(toCaseJson), null, 2) : replaceControlCharacters(cases.map(describeCase).join("\n"))}\n`,
    );
    return 0;
  }

  const environment = readEnvironment();
  const providerModel = createCliModel(environment, "tribunal eval --list");
  if (!environment.github.token && cases.some(({ kind }) => kind === "pull"))
    throw new UsageError("Set GITHUB_TOKEN, such as $(gh auth token), to read the cases' pull requests");
  const { effort, model, answers: cacheDirectory = getCacheDirectory("eval") } = options;
  const configuredPolicy = resolvePolicy({
    instance: addRegionalPrices(readInstancePolicy(environment.policyFile), environment.model),
  }).policy;
  // A fixed matcher keeps runs comparable, but an OpenAI-compatible server rarely has the default model.
  const matchModel =
    options.matchModel ??
    (environment.model?.provider === "openai" ? (model ?? configuredPolicy.model) : DEFAULT_POLICY.model);
  const policy = resolveModelOption(
    { ...configuredPolicy, effort: effort ?? configuredPolicy.effort },
    model,
    [{ setting: "--match-model", model: matchModel }],
  );
  await mkdir(cacheDirectory, { recursive: true, mode: 0o700 }).catch(({ message }: Error) => {
    throw new UsageError(`Cannot write to the response cache "${cacheDirectory}". ${message}`);
  });

  const ledger = createMemoryLedger(options.maxUsd, "this run");
  const interruptController = new AbortController();
  process
    .once("SIGINT", () => interruptController.abort())
    .once("SIGTERM", () => interruptController.abort());
  const cacheOptions = {
    directory: cacheDirectory,
    ledger,
    model: providerModel,
    prices: policy.model_prices,
  };
  const runOptions = {
    policy,
    matchModel,
    includesBaseline: options.baseline,
    cacheOptions,
    signal: interruptController.signal,
  };

  console.error(
    `Evaluating ${formatCountWithNoun(cases.length, "case")}. Responses are cached in ${cacheDirectory}`,
  );
  const caseResults = await pLimit(CASE_CONCURRENCY).map(cases, async (evalCase) => {
    const caseResult = await tryRunCase(evalCase, runOptions, environment);
    console.error(replaceControlCharacters(`  ${evalCase.name}: ${describeCaseResult(caseResult)}`));
    return caseResult;
  });
  process.stdout.write(
    RENDERER_BY_FORMAT[options.format]({
      ...policy,
      matchModel,
      caseResults,
      paidCostMicroDollars: ledger.budget.spentMicroDollars,
    }),
  );
  return caseResults.every(({ status }) => status === "complete") ? 0 : EXIT_STATUS.INCOMPLETE;
}

/** A missing pull request or an interrupt makes only `evalCase` incomplete, so the report is still written. */
async function tryRunCase(
  evalCase: EvalCase,
  runOptions: RunCaseOptions,
  { github }: Environment,
): Promise<CaseResult> {
  const temporaryDirectory = await mkdtemp(join(tmpdir(), "tribunal-eval-"));
  try {
    runOptions.signal.throwIfAborted();
    return await runCase(evalCase, await openChange(evalCase, temporaryDirectory, github), runOptions);
  } catch (error) {
    if (runOptions.signal.aborted)
      return { name: evalCase.name, status: "incomplete", reason: "The run was cancelled." };
    if (!(error instanceof UsageError || error instanceof GitError)) throw error;
    return { name: evalCase.name, status: "incomplete", reason: error.message };
  } finally {
    await rm(temporaryDirectory, { recursive: true, force: true });
  }
}

function openChange(
  evalCase: EvalCase,
  temporaryDirectory: string,
  github: Environment["github"],
): Promise<OpenedChange> {
  switch (evalCase.kind) {
    case "pull":
      return resolvePullTarget(evalCase.url, github);
    case "commits":
      return openCommitChange(evalCase, github);
    case "local":
      return commitCase(temporaryDirectory, evalCase);
  }
}

function rethrowAsUsageError(error: unknown): never {
  throw error instanceof CaseError ? new UsageError(error.message) : error;
}

/** The JSON keys are part of the public output format. */
function toCaseJson({ defects, ...evalCase }: EvalCase): object {
  return { ...evalCase, faults: defects };
}

function describeCase({ name, defects }: EvalCase): string {
  return [
    `- ${name}${defects.length === 0 ? " (clean)" : ""}`,
    ...defects.map((defect) => `  - ${defect.replace(/\s+/g, " ")}`),
  ].join("\n");
}

function describeCaseResult(caseResult: CaseResult): string {
  if (caseResult.status === "incomplete") return `INCOMPLETE. ${caseResult.reason}`;
  const { foundCount, defectCount, findingCount } = caseResult.stages.judge;
  return `${formatCountWithNoun(findingCount, "finding")}, ${foundCount} of ${formatCountWithNoun(defectCount, "fault")} found`;
}
