import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "yaml";
import { createTemporaryDirectory } from "#/test/support/git-repository.ts";
import { NO_CLOUD_METADATA_ENV } from "#/test/support/isolate.ts";
import { getInheritedTuningEnv } from "#/test/support/process-tuning.ts";

export const ACTION_PATH = join(import.meta.dirname, "../../..");

type JobOptions = {
  workspace: string;
  token: string;
  event: object;
  inputs: Record<string, string>;
  env: Record<string, string>;
};

/** Runs the steps of `action.yml` like a GitHub Actions runner, and stops at the first failure. */
export async function runAction({ workspace, token, event, inputs, env }: JobOptions) {
  const actionDefinition = parse(readFileSync(join(ACTION_PATH, "action.yml"), "utf8"));
  const runnerTempDirectory = createTemporaryDirectory();
  const createFile = (name: string, content = "") => {
    writeFileSync(join(runnerTempDirectory, name), content);
    return join(runnerTempDirectory, name);
  };
  const runnerFileEnv = {
    GITHUB_EVENT_PATH: createFile("event.json", JSON.stringify(event)),
    GITHUB_OUTPUT: createFile("output"),
    GITHUB_STEP_SUMMARY: createFile("summary"),
  };
  const valuesByExpression = new Map([
    ["github.action_path", ACTION_PATH],
    ["github.token", token],
    ["runner.temp", runnerTempDirectory],
  ]);
  for (const name of Object.keys(actionDefinition.inputs))
    valuesByExpression.set(`inputs.${name}`, inputs[name] ?? actionDefinition.inputs[name].default ?? "");
  const evaluateExpressions = (value: string) =>
    value.replace(/\$\{\{ (.+?) \}\}/g, (_, name) => valuesByExpression.get(name) ?? "");

  let exitCode = 0;
  let log = "";
  for (const step of actionDefinition.runs.steps) {
    const stepEnvEntries = Object.entries<string>(step.env ?? {}).map(([name, value]) => [
      name,
      evaluateExpressions(value),
    ]);
    const child = spawn(
      "bash",
      ["--noprofile", "--norc", "-eo", "pipefail", "-c", evaluateExpressions(step.run)],
      {
        cwd: evaluateExpressions(step["working-directory"] ?? workspace),
        env: {
          PATH: process.env.PATH,
          HOME: runnerTempDirectory,
          ...getInheritedTuningEnv(),
          ...NO_CLOUD_METADATA_ENV,
          CI: "true",
          GITHUB_ACTIONS: "true",
          GITHUB_RUN_ID: "7",
          GITHUB_WORKSPACE: workspace,
          RUNNER_TEMP: runnerTempDirectory,
          ...runnerFileEnv,
          ...env,
          ...Object.fromEntries(stepEnvEntries),
        },
        stdio: ["ignore", "pipe", "pipe"],
      },
    );
    const [stdout, stderr, [stepExitCode]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    log += stdout + stderr;
    exitCode = stepExitCode;
    for (const [, name, value] of readFileSync(runnerFileEnv.GITHUB_OUTPUT, "utf8").matchAll(
      /^(.+?)=(.*)$/gm,
    ))
      valuesByExpression.set(`steps.${step.id}.outputs.${name}`, value);
    if (exitCode !== 0) break;
  }
  const outputEntries = Object.keys(actionDefinition.outputs).map((name) => [
    name,
    evaluateExpressions(actionDefinition.outputs[name].value),
  ]);
  return {
    code: exitCode,
    log,
    commands: listWorkflowCommands(log),
    outputs: Object.fromEntries(outputEntries),
    jobSummary: readFileSync(runnerFileEnv.GITHUB_STEP_SUMMARY, "utf8"),
  };
}

/** Returns the lines of `log` that a runner parses as commands: a leading `::command::`, or `##[command]` anywhere. */
function listWorkflowCommands(log: string): string[] {
  const commands: string[] = [];
  let resumeLine: string | null = null;
  for (const line of log.split(/[\r\n]/).map((rawLine) => rawLine.trim())) {
    if (resumeLine) resumeLine = line === resumeLine ? null : resumeLine;
    else if (line.startsWith("::stop-commands::")) resumeLine = `::${line.split("::")[2]}::`;
    else if (line.startsWith("::") || line.includes("##[")) commands.push(line);
  }
  return commands;
}
