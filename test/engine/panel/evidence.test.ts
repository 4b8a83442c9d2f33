import { expect, test } from "vitest";
import { buildPemBody, buildPemMarker, githubToken } from "#/test/adapters/secret-scanning/fakes.ts";
import { loadBrief } from "#/test/engine/brief/load-brief.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { runTestPanel } from "./harness.ts";

const listEvidenceLocations = ({ evidence }) =>
  evidence.map(({ location, title }) => `${location.path}:${location.start} ${title}`);

test("each kind of secret that is added to a file is one candidate", async () => {
  const { brief } = await loadBrief({
    baseFiles: { "old.py": 'password = "hunter2"\n', "gone.ts": `use("${githubToken}");\n` },
    headFiles: {
      "old.py": 'import os\nPASSWORD = "hunter2"\n',
      "gone.ts": "use(token);\n",
      "config.py": 'host = "db"\npassword = "hunter2"\nadmin_password = "hunter3"\n',
      "key.pem": [buildPemMarker("BEGIN"), ...buildPemBody(), buildPemMarker("END")].join("\n"),
      "test/login.test.ts": `const password = "hunter2";\n\nconst token = "${githubToken}";\n`,
      "mask.ts": 'const mask = "[masked secret]";\n',
    },
  });

  expect(listEvidenceLocations(brief)).toEqual([
    "key.pem:2 The change commits a private key",
    "test/login.test.ts:3 The change commits a GitHub token",
    "config.py:2 The change commits a password",
  ]);
  for (const secret of ["hunter", githubToken, buildPemBody()[0]])
    expect(JSON.stringify(brief)).not.toContain(secret);
});

test("the judge gets a description of a secret, and can drop a placeholder value", async () => {
  const placeholderSecretDefect = {
    snippet: "password",
    title: "The change commits a password",
    reviewer: "nobody",
    judge: { outcome: "drop" },
  };
  const { findings, model } = await runTestPanel({
    headFiles: { "a.ts": `const key = "${githubToken}";\n`, "b.ts": 'const password = "changeme1";\n' },
    defects: [placeholderSecretDefect],
  });

  expect(findings.map(({ disposition, severity }) => [disposition, severity])).toEqual([
    ["kept", "P0"],
    ["dropped", "P0"],
  ]);
  const judgeRequest = parseModelRequest(model.listRoleCalls("judge")[0].request);
  expect(judgeRequest.assignment).toContain("you cannot see the value");
  expect(judgeRequest.listSectionEntries("Findings to rule on")).toMatchObject([
    {
      tool: "secretlint",
      evidence: expect.stringMatching(/its format.*24 characters or more, looks random, and holds no /),
    },
    {
      tool: "secretlint",
      evidence: expect.stringMatching(/under 12.*does not look random, and holds a word/),
    },
  ]);
});

test("a failed check's annotation yields one candidate if it references a line of the head", async () => {
  const annotations = [
    { path: ".github", line: 12, message: "Process completed with exit code 1." },
    { path: "caller.ts", line: 1, message: "Expected 2 arguments, but got 1." },
    { path: "total.ts", line: 1, message: "Unused parameter" },
    { path: "total.ts", line: 99, message: "Past the end" },
    { path: "../outside", line: 1, message: "Elsewhere" },
  ];
  const { brief } = await loadBrief({
    baseFiles: { "caller.ts": "total(cart);\n" },
    headFiles: { "total.ts": "function total(cart, rate) {}\n" },
    pullMetadata: { checks: ["node 20", "node 24"].map((name) => ({ name, result: "failed", annotations })) },
  });

  expect(listEvidenceLocations(brief)).toEqual([
    "total.ts:1 The check `node 20` fails here",
    "caller.ts:1 The check `node 20` fails here",
  ]);
});

test("a finding cites only a lesson or guideline that was in the brief", async () => {
  const citedSources = ["l-1", "AGENTS.md", "L-2", "STYLE.md"];
  const { keptFindings } = await runTestPanel({
    baseFiles: { "AGENTS.md": "Count money in cents.\n", "STYLE.md": "Be brief.\n" },
    headFiles: { "src/a.ts": citedSources.map((_, index) => `export const line${index} = true;\n`).join("") },
    lessons: [
      { id: 1, text: "Never round twice.", paths: ["src/"] },
      { id: 2, text: "Pin every action.", paths: [".github/"] },
    ],
    defects: citedSources.map((citedSource, index) => ({
      snippet: `line${index}`,
      title: `Defect ${index}`,
      category: "logic_error",
      finding: { rests_on: citedSource },
    })),
  });

  expect(keptFindings.map(({ basis }) => basis)).toEqual([
    { kind: "lesson", id: 1, text: "Never round twice." },
    { kind: "guideline", path: "AGENTS.md" },
    undefined,
    undefined,
  ]);
});
