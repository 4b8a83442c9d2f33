import { SOURCE_PATH } from "#/scripts/smoke/sample-change.ts";
import { startGitHub } from "#/test/fakes/github/index.ts";
import { startModel } from "#/test/fakes/model/index.ts";
import { buildReplaceEdit } from "#/test/support/scripted-fixer.ts";
import { replyToLiveCheck } from "#/test/support/scripted-live-check.ts";
import { createScriptedPanel } from "#/test/support/scripted-panel.ts";

const OFF_BY_ONE_DEFECT = {
  snippet: "<= values.length",
  title: "The loop reads past the array",
  category: "security_vulnerability",
};
/** An empty `commentText` matches every comment. */
const FIX_SCRIPT = { commentText: "", edits: [buildReplaceEdit(SOURCE_PATH, "<=", "<")] };

/** Starts the fakes with the repository acme/scratch. `variables` configures the smoke test to use them. */
export async function startSmokeFixture(panelOverrides = {}) {
  const panel = createScriptedPanel({
    defects: [OFF_BY_ONE_DEFECT],
    feedbackScripts: [FIX_SCRIPT],
    answerQuestion: () => "It returns NaN.",
    ...panelOverrides,
  });
  const github = await startGitHub({
    limits: { creationsPerMinute: 1e6, restPointsPerMinute: 1e6, graphqlPointsPerMinute: 1e6 },
  });
  const model = await startModel({
    script: (request, controls) =>
      JSON.stringify(request.messages[0]).includes("check.txt")
        ? replyToLiveCheck(request)
        : panel.script(request, controls),
  });
  const repository = await github.createRepository("acme/scratch", {
    files: { "README.md": "# Scratch\n" },
    collaborators: { tester: "write", reader: "read" },
  });
  const variables = {
    GITHUB_URL: github.url,
    GITHUB_APP_ID: String(github.app.id),
    GITHUB_PRIVATE_KEY: github.app.privateKey,
    GITHUB_TOKEN: github.issueToken("tester"),
    ANTHROPIC_API_KEY: model.apiKey,
    ANTHROPIC_BASE_URL: model.url,
    LOG_LEVEL: "error",
  };
  return { github, model, repository, variables, close: () => Promise.all([github.close(), model.close()]) };
}
