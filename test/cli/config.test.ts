import { join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { createRepository } from "#/test/support/git-repository.ts";
import { runTribunal } from "#/test/support/production.ts";
import { runInProcess } from "./run-in-process.ts";

test("with no file and no repository, `config` prints the default policy", async () => {
  expect(JSON.parse((await runTribunal(["config"])).stdout)).toEqual(DEFAULT_POLICY);
});

test("the uncommitted policy file in the repository root overrides the operator's file", async () => {
  const { dir, writeFiles } = createRepository({
    "src/a.ts": "1;\n",
    "operator.yml": "mode: decide\nblock_at_p1: 9\n",
  });
  writeFiles({ ".tribunal.yml": "block_at_p1: 2\nmodel: unpriced\n" });
  const env = { TRIBUNAL_POLICY_FILE: join(dir, "operator.yml") };
  const { stdout, stderr } = await runInProcess(["config", "--sources"], { cwd: join(dir, "src"), env });

  expect(stderr).toContain('The price of the model "unpriced" is not known');
  expect(JSON.parse(stdout)).toMatchObject({
    policy: { mode: "decide", block_at_p1: 2 },
    sources: { mode: "instance", block_at_p1: "file" },
  });
});

test.each([
  ["draft.yml", 'draft.yml, line 2: unknown key "modle"; the nearest valid key is "model"'],
  ["missing.yml", 'There is no file "missing.yml"'],
  ["src", '"src" cannot be read as a file (EISDIR)'],
])("%s is rejected with the cause", async (filePath, cause) => {
  const { dir } = createRepository({ "src/a.ts": "1;\n", "draft.yml": "trigger: auto\nmodle: a\n" });

  expect(await runInProcess(["config", "-C", dir, filePath])).toEqual({
    code: 2,
    stdout: "",
    stderr: `tribunal: ${cause}\n`,
  });
});

test("a misnamed policy file is reported", async () => {
  const { dir } = createRepository({ ".github/tribunal.yaml": "block_at_p1: 2\n" });
  const { stdout, stderr } = await runInProcess(["config"], { cwd: dir });

  expect(stderr).toContain(".github/tribunal.yaml is not read");
  expect(JSON.parse(stdout)).toEqual(DEFAULT_POLICY);
});

test("--operator validates the operator's policy file", async () => {
  const { dir } = createRepository({ "operator.yml": "mode: decide\n" });
  const { stdout } = await runInProcess(["config", "--operator", "operator.yml"], { cwd: dir });

  expect(JSON.parse(stdout)).toEqual({ ...DEFAULT_POLICY, mode: "decide" });
});

test("a value for a locked key is ignored with a warning, and --sources names the lock", async () => {
  const { dir } = createRepository({
    "operator.yml": "block_at_p1: 1\nlocked_keys: [block_at_p1]\n",
    ".tribunal.yml": "block_at_p1: 9\n",
  });
  const env = { TRIBUNAL_POLICY_FILE: join(dir, "operator.yml") };
  const { stdout, stderr } = await runInProcess(["config", "--sources"], { cwd: dir, env });

  expect(JSON.parse(stdout)).toMatchObject({
    policy: { block_at_p1: 1 },
    locks: { block_at_p1: "instance" },
  });
  expect(stderr).toBe(
    "tribunal: block_at_p1 is locked by locked_keys in the instance's policy, so its value in .tribunal.yml is ignored.\n",
  );
});
