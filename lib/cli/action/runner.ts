import { appendFileSync, readFileSync } from "node:fs";
import * as z from "zod";
import type { PullAddress } from "#/lib/adapters/github/read-pull.ts";
import { getCredential } from "#/lib/adapters/model/config.ts";
import { type FailOnSeverity, UsageError } from "#/lib/cli/exit.ts";
import { truncateToWholeLines } from "#/lib/domain/desired-state/truncate.ts";
import { EFFORT_LEVELS, type EffortLevel } from "#/lib/domain/policy/effort.ts";
import { type Environment, readEnvironment } from "#/lib/server/config/environment.ts";
import {
  type EnvironmentVariables,
  httpUrlSchema,
  optionalTextSchema,
  parseVariables,
} from "#/lib/server/config/variables.ts";

export type RunnerContext = {
  inputs: { failOn: FailOnSeverity; model?: string; effort?: EffortLevel; maxUsd?: number };
  environment: Environment;
  github: { url: string; apiUrl: string; token: string };
  address: PullAddress;
  /** The head at the time of the event. The job's result is shown on this commit. */
  head: string;
  /** GitHub gives no secrets to a `pull_request` run from a fork or from Dependabot. */
  areSecretsWithheld: boolean;
  runUrl: string;
  /** Signs the state in the posts. Empty if there is no `state-secret` input and no stored model credential. */
  stateSecret: string;
};

/** GitHub rejects a job summary above 1 MiB. */
const MAX_JOB_SUMMARY_BYTES = 1_000_000;
const PULL_EVENT_NAMES = ["pull_request", "pull_request_target"];
const requiredTextSchema = z.string({ error: "must be set" });
const MAX_USD_ERROR = { error: "must be a number, at least 0.01" };

const SCHEMAS_BY_INPUT_NAME = {
  "anthropic-api-key": optionalTextSchema,
  "fail-on": z.enum(["p0", "p1", "never"], { error: "must be p0, p1 or never" }),
  "state-secret": optionalTextSchema,
  model: optionalTextSchema,
  effort: z.enum(EFFORT_LEVELS, { error: `must be one of ${EFFORT_LEVELS.join(", ")}` }).optional(),
  "max-usd": z.coerce.number(MAX_USD_ERROR).min(0.01, MAX_USD_ERROR).optional(),
};

const eventSchema = z.object({
  pull_request: z.object({
    number: z.number(),
    head: z.object({ sha: z.string(), repo: z.object({ full_name: z.string() }).nullable() }),
  }),
});

/** Reads the runner's default variables, and the `INPUT_` variables that `action.yml` sets. */
export function readRunnerContext(env: EnvironmentVariables): RunnerContext {
  const runnerVariables = parseVariables(env, {
    GITHUB_EVENT_NAME: requiredTextSchema,
    GITHUB_EVENT_PATH: requiredTextSchema,
    GITHUB_REPOSITORY: requiredTextSchema,
    GITHUB_RUN_ID: requiredTextSchema,
    GITHUB_ACTOR: optionalTextSchema,
    GITHUB_TOKEN: requiredTextSchema,
    GITHUB_SERVER_URL: httpUrlSchema,
    GITHUB_API_URL: httpUrlSchema,
  });
  const eventName = runnerVariables.GITHUB_EVENT_NAME;
  if (!PULL_EVENT_NAMES.includes(eventName))
    throw new UsageError(`The event must be ${PULL_EVENT_NAMES.join(" or ")}, but is ${eventName}.`);
  const inputs = parseVariables(
    Object.fromEntries(
      Object.keys(SCHEMAS_BY_INPUT_NAME).map((name) => [
        name,
        env[`INPUT_${name.toUpperCase().replaceAll("-", "_")}`],
      ]),
    ),
    SCHEMAS_BY_INPUT_NAME,
  );
  const { number, head } = eventSchema.parse(
    JSON.parse(readFileSync(runnerVariables.GITHUB_EVENT_PATH, "utf8")),
  ).pull_request;
  const [owner = "", name = ""] = runnerVariables.GITHUB_REPOSITORY.split("/");
  const isFork = head.repo?.full_name !== runnerVariables.GITHUB_REPOSITORY;
  const { "anthropic-api-key": apiKey = env.ANTHROPIC_API_KEY, model, effort } = inputs;
  const environment = readEnvironment({ ...env, ANTHROPIC_API_KEY: apiKey });
  return {
    inputs: { failOn: inputs["fail-on"], maxUsd: inputs["max-usd"], model, effort },
    environment,
    stateSecret: inputs["state-secret"] ?? (environment.model && getCredential(environment.model)) ?? "",
    github: {
      url: runnerVariables.GITHUB_SERVER_URL,
      apiUrl: runnerVariables.GITHUB_API_URL,
      token: runnerVariables.GITHUB_TOKEN,
    },
    address: { owner, name, number },
    head: head.sha,
    areSecretsWithheld:
      eventName === "pull_request" && (isFork || runnerVariables.GITHUB_ACTOR === "dependabot[bot]"),
    runUrl: `${runnerVariables.GITHUB_SERVER_URL}/${runnerVariables.GITHUB_REPOSITORY}/actions/runs/${runnerVariables.GITHUB_RUN_ID}`,
  };
}

/** Each value of `outputs` must be one line, and never text from the model or the pull request. */
export function writeOutputs(outputs: Record<string, string | number>): void {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  if (process.env.GITHUB_OUTPUT) appendFileSync(process.env.GITHUB_OUTPUT, lines.join(""));
}

export function writeJobSummary(markdown: string): void {
  const isTooLong = Buffer.byteLength(markdown) > MAX_JOB_SUMMARY_BYTES;
  const text = isTooLong ? truncateToWholeLines(markdown, MAX_JOB_SUMMARY_BYTES) : markdown;
  if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, `${text}\n`);
}

/** Until the returned object is disposed, the runner treats no line of the log as a workflow command. */
export function stopWorkflowCommands(): Disposable {
  const resumeToken = crypto.randomUUID();
  console.log(`::stop-commands::${resumeToken}`);
  return { [Symbol.dispose]: () => console.log(`\n::${resumeToken}::`) };
}
