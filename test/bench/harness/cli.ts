import { startModel } from "#/test/fakes/model/index.ts";
import type { NpmChange } from "#/test/support/npm-changes.ts";
import { spawnTribunal } from "#/test/support/production.ts";
import { createScriptedPanel, type SeededDefect } from "#/test/support/scripted-panel.ts";

/**
 * Runs the built `tribunal review` on `base..head`, with a fake model that reports `defects`. Throws if the fake model
 * records a violation.
 */
export async function runLocalReview(
  { dir, base, head }: NpmChange,
  defects: SeededDefect[],
  program?: string,
) {
  const model = await startModel({
    script: createScriptedPanel({ defects }).script,
  });
  const tribunalProcess = spawnTribunal(
    ["review", "-C", dir, "--base", base, "--head", head, "--format", "json"],
    {
      program,
      env: { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url },
    },
  );
  const processResult = await tribunalProcess.exitResult.finally(model.close);
  if (model.violations.length > 0) throw new Error(model.violations.join("\n"));
  if (model.calls.length === 0)
    throw new Error(`tribunal review made no model request:\n${processResult.stderr}`);
  return { ...processResult, calls: model.calls };
}
