import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { GitError } from "#/lib/adapters/git/errors.ts";
import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { UsageError } from "#/lib/cli/exit.ts";
import { replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import { resolvePolicy } from "#/lib/domain/policy/layers.ts";
import { describeLockViolation } from "#/lib/domain/policy/locks.ts";
import { describeMisnamedPolicyFile, describeProblems, parsePolicy } from "#/lib/domain/policy/parse.ts";
import { listModelChoices } from "#/lib/domain/policy/role-models.ts";
import { findModelChoiceError } from "#/lib/engine/budget/model-choice.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { readInstancePolicy } from "#/lib/server/config/instance-policy.ts";

/** Prints the effective policy. The keys of `options` are the CLI flags `-C`, `--sources` and `--operator`. */
export async function runConfigCommand(
  file: string | undefined,
  options: { C?: string; sources?: boolean; operator?: boolean },
): Promise<void> {
  if (options.operator && file === undefined)
    throw new UsageError("--operator requires the path of the policy file to validate");
  const workingDirectory = options.C ?? ".";
  const policySource =
    file === undefined
      ? await readDefaultPolicyFile(workingDirectory)
      : await readPolicyFile(resolve(workingDirectory, file), file);
  const parseResult = parsePolicy(policySource, options.operator ? "operator" : "repository");
  if (!parseResult.ok)
    throw new UsageError(describeProblems(file ?? POLICY_FILE, parseResult.problems).join("\n"));

  const effectivePolicy = resolvePolicy(
    options.operator
      ? { instance: parseResult.values }
      : { instance: readInstancePolicy(readEnvironment().policyFile), file: parseResult.values },
  );
  for (const violation of effectivePolicy.lockViolations)
    console.error(`tribunal: ${describeLockViolation(violation)}`);
  // This is only a warning, because an instance can have prices in its database.
  const choiceError = findModelChoiceError(listModelChoices(effectivePolicy.policy), effectivePolicy.policy);
  if (choiceError) console.error(`tribunal: ${replaceControlCharacters(choiceError)}`);
  // Without --sources, the output has only keys that a policy file can set.
  const { rule_layers: _, ...fileValues } = effectivePolicy.policy;
  process.stdout.write(`${JSON.stringify(options.sources ? effectivePolicy : fileValues, null, 2)}\n`);
}

function readPolicyFile(path: string, displayPath: string): Promise<string> {
  return readFile(path, "utf8").catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(
      code === "ENOENT"
        ? `There is no file "${displayPath}"`
        : `"${displayPath}" cannot be read as a file (${code})`,
    );
  });
}

/** Reads the policy file from the working tree, so that it can be validated before it is committed. */
async function readDefaultPolicyFile(workingDirectory: string): Promise<string> {
  const root = await openWorkingCopy(workingDirectory).then(
    (repository) => repository.root,
    (error) =>
      error instanceof GitError && existsSync(workingDirectory) ? workingDirectory : Promise.reject(error),
  );
  if (existsSync(join(root, POLICY_FILE))) return readPolicyFile(join(root, POLICY_FILE), POLICY_FILE);

  const githubDirectoryEntries = await readdir(join(root, ".github")).catch(() => []);
  const misnamedFileNotice = describeMisnamedPolicyFile([
    ...(await readdir(root)),
    ...githubDirectoryEntries.map((name) => `.github/${name}`),
  ]);
  if (misnamedFileNotice) console.error(`tribunal: ${misnamedFileNotice}`);
  return "";
}
