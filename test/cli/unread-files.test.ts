import { expect, test } from "vitest";
import { githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { startPanelModel } from "#/test/engine/panel/harness.ts";
import { createRepository } from "#/test/support/git-repository.ts";
import { runInProcess } from "./run-in-process.ts";

test("a secret in a change with only unread files fails the review, and the report lists those files", async () => {
  const repository = createRepository({ "vendor/modules.txt": "# example.com/a v1.0.0\n" });
  repository.writeFiles({ "vendor/a.go": `var token = "${githubToken}"\n` });
  repository.runGit("add", "--all");
  const model = await startPanelModel({});

  const { code, stdout, stderr } = await runInProcess(["review", "--format", "json"], {
    cwd: repository.dir,
    env: { ANTHROPIC_API_KEY: model.apiKey, ANTHROPIC_BASE_URL: model.url },
  });

  expect(JSON.parse(stdout)).toMatchObject({
    decision: "REQUEST_CHANGES",
    findings: [{ path: "vendor/a.go", severity: "P0", title: "The change commits a GitHub token" }],
    scope: { files: [{ path: "vendor/a.go", read: false, reason: "vendored", reasonCode: "vendored" }] },
  });
  expect(code).toBe(1);
  expect(JSON.stringify([stdout, stderr, model.calls])).not.toContain(githubToken);
});
