import { expect, test } from "vitest";
import { parseBriefLines } from "#/lib/engine/panel/brief-lines.ts";
import { findCitedLocations, renderRanges } from "#/lib/engine/panel/cited-code.ts";
import { parseMentions } from "#/lib/engine/panel/mentions.ts";
import { SIGN_IN_DEFECTS, SQL_INJECTION_DEFECT } from "#/test/scenarios/sign-in-change.ts";
import { parseModelRequest } from "#/test/support/parse-model-request.ts";
import { createTestPanel, runTestPanel } from "./harness.ts";

const buildSource = (name: string) =>
  Array.from({ length: 100 }, (_, index) => `${name}${index + 1}();\n`).join("");

const BASE_FILES = {
  "lib/cited.ts": buildSource("cited"),
  "lib/read.ts": buildSource("read"),
  "lib/searched.ts": "needle(inSearchedFile);\n",
  "lib/critic.ts": "function readByCritic() {}\nfunction unrelatedFunction() {}\n",
  "lib/function.ts": `export const update = async () => {\n${buildSource("step")}};\n${buildSource("after")}`,
  "lib/long.ts": `function run() {\n${buildSource("long")}${buildSource("tail")}}\n`,
  "lib/other.ts": "unrelatedCall();\n",
  "lib/assumed.ts": "export function verifyToken() {}\n",
  "config/limits.json": '{ "maxRows": 5 }\n',
  "lib/guarded.ts": "checkPermission();\n",
  "docs/style.md": "Bind every parameter.\n",
  "dist/bundle.js": "needle(unrelatedCall);\n",
  "lib/policy.ts": `${buildSource("first")}${buildSource("second")}const defaultDecision = "ask";\n`,
  "lib/runtime.ts": `export function setStore() {\n  notify();\n}\n${buildSource("padding")}function notify() {}\n`,
  "lib/caller.ts": `function save() {\n${buildSource("prepare")}setStore();\n}\n`,
  "lib/emit.ts": 'import "./other";\nemit("$.setStore");\n',
  "private/notes.ts": "ignoredCall(ignoredArgument);\n",
  "deploy.sh": "export REGION=north\nexport SIGNING_KEY=unrecognized\n",
  "yarn.lock": "needle@unrelatedVersion\n",
  "app/(shop)/[id]/page.ts": "",
  "app/page.ts": "",
};

const FAKE_REPOSITORY = {
  change: [],
  isIgnored: () => false,
  head: {
    listFiles: async () => Object.keys(BASE_FILES),
    readFile: async (path) => BASE_FILES[path] ?? null,
  },
};

const getAssignment = (model, role) => parseModelRequest(model.listRoleCalls(role)[0].request).assignment;

test("the critic gets the code and the tool results that a finding references, and the judge also gets all of the critic's tool results", async () => {
  const toolCallsByRole = {
    contracts: [
      { name: "read_file", input: { path: "lib/read.ts", start_line: 5, end_line: 6 } },
      { name: "read_file", input: { path: "../outside.ts" } },
      { name: "read_diff", input: { path: "missing.ts" } },
      { name: "search", input: { text: "needle" } },
      { name: "search", input: { text: "needle(", under: "lib" } },
      { name: "find_definition", input: { name: "verifyToken" } },
      { name: "search", input: { text: "unrelatedCall", under: "lib" } },
      { name: "read_file", input: { path: "lib/other.ts" } },
      { name: "read_file", input: { path: "docs/style.md", side: "rules" } },
    ],
    critic: [
      { name: "read_file", input: { path: "lib/critic.ts", end_line: 1 } },
      { name: "search", input: { text: "checkPermission" } },
    ],
  };
  const evidence = "See `cited.ts:80`, function.ts:3, long.ts:3, `needle`, in lib/read.ts and missing.ts.";
  const assumptions =
    "`verifyToken()` accepts it, `limits.json` permits it, and `a || b` or `../missing` holds.";
  const { model, failures } = await runTestPanel({
    baseFiles: BASE_FILES,
    policy: { ignore_paths: ["lib/searched.ts", "lib/critic.ts"] },
    defects: [{ ...SQL_INJECTION_DEFECT, finding: { evidence, assumptions } }],
    interceptRequest: ({ role, turn }) =>
      turn === 1 && role in toolCallsByRole ? { toolCalls: toolCallsByRole[role] } : undefined,
  });

  expect(failures).toEqual([]);
  for (const role of ["critic", "judge"]) {
    const assignment = getAssignment(model, role);
    for (const text of ["3|  return db.query(query);", "80|cited80();", "6|read6();", "inSearchedFile"])
      expect(assignment).toContain(text);
    for (const text of ["1|export function verifyToken", "maxRows", "Bind every parameter."])
      expect(assignment).toContain(text);
    expect(assignment.match(/inSearchedFile|function verifyToken/g)).toHaveLength(2);
    expect(assignment.indexOf("# Findings to")).toBeLessThan(assignment.indexOf("# Attached code"));
    expect(assignment).toMatch(/101\|step100\(\);\n102\|};.*23\|long22\(/s);
    expect(assignment).not.toMatch(/cited1\(|read7\(|after1\(|long23\(|unrelated(Call|Function|Version)/);
    expect(assignment.includes("function readByCritic")).toBe(role === "judge");
    expect(assignment.includes("1|checkPermission();")).toBe(role === "judge");
  }
});

test("the critic and the judge get the results of a finding's lookups, and the definitions and uses that its assumptions name, without ignored files or possible credentials", async () => {
  const findings = [
    {
      assumptions: "`defaultDecision` in `policy.ts` is to ask.",
      lookups: [
        { text: "step50(", under: "function.ts" },
        { text: "missingCall(", under: "" },
        { text: "needle", under: "../outside" },
        { text: "", under: "" },
      ],
    },
    { assumptions: "The `setStore` that `emit.ts` emits has a caller." },
    { assumptions: "`setStore` has a caller." },
    {
      assumptions: "`notes.ts` and `deploy.sh` are unchanged.",
      evidence: "See private/notes.ts:1.",
      lookups: [
        { text: "ignoredCall", under: "" },
        { text: "REGION", under: "" },
      ],
    },
  ];
  const { model, failures } = await runTestPanel({
    baseFiles: BASE_FILES,
    policy: { ignore_paths: ["private/**"] },
    defects: findings.map((finding, index) => ({
      ...SQL_INJECTION_DEFECT,
      title: `Defect ${index}`,
      finding,
    })),
  });

  expect(failures).toEqual([]);
  for (const role of ["critic", "judge"]) {
    const assignment = getAssignment(model, role);
    for (const text of [
      "lib/function.ts:51",
      "101|step100();",
      '{"text":"missingCall(","under":""}\nNo source file matches.',
      '201|const defaultDecision = "ask";',
      "1|export function setStore",
      "104|function notify",
      "102|setStore();",
      '"under":"../outside"}\nNot searched:',
      '{"text":"ignoredCall","under":""}\n[Matches in files that the policy ignores are omitted.]',
      "1|export REGION=north",
    ])
      expect(assignment).toContain(text);
    expect(assignment).not.toMatch(/first1\(|prepare1\(|after1\(|inSearchedFile|ignoredArgument|SIGNING_KEY/);
  }
});

test("a review whose reviewers each take one tool turn makes 12 calls, with one critic and one judge", async () => {
  const { model, keptFindings } = await runTestPanel({
    defects: SIGN_IN_DEFECTS,
    interceptRequest: ({ role, turn }) =>
      turn === 1 && role !== "critic" && role !== "judge"
        ? { toolCalls: [{ name: "search", input: { text: "findUser" } }] }
        : undefined,
  });

  expect(keptFindings).toHaveLength(SIGN_IN_DEFECTS.length);
  expect([
    model.calls.length,
    model.listRoleCalls("critic").length,
    model.listRoleCalls("judge").length,
  ]).toEqual([12, 1, 1]);
});

test("a pending batch that was stored without tool calls, lookups, confidence or reserved numbers is completed on resume", async () => {
  let isJudgeRefusing = true;
  const panel = await createTestPanel({
    defects: [SQL_INJECTION_DEFECT],
    interceptRequest: ({ role }) => (role === "judge" && isJudgeRefusing ? { refusal: true } : undefined),
  });
  const { progress } = await panel.runReview();
  panel.brief.progress = JSON.parse(JSON.stringify(progress), (key, value) =>
    ["toolCalls", "lookups", "confidence", "reservedNumbers"].includes(key) ? undefined : value,
  );
  isJudgeRefusing = false;

  expect(await panel.runReview()).toMatchObject({
    failures: [],
    keptFindings: [{ title: SQL_INJECTION_DEFECT.title }],
  });
  expect(panel.model.listRoleCalls("contracts")).toHaveLength(1);
});

test.each([
  ["See lib/read.ts:4.", ["lib/read.ts 4 4"]],
  ["(`read.ts:4-9`, cited.ts:2)", ["lib/read.ts 4 9", "lib/cited.ts 2 2"]],
  ["In (app/(shop)/[id]/page.ts:3)", ["app/(shop)/[id]/page.ts 3 3"]],
  ["Ambiguous page.ts:3, missing.ts:1, ead.ts:1 and 12:30", []],
])("findCitedLocations extracts the locations from %j", async (text, expected) => {
  const locations = await findCitedLocations(FAKE_REPOSITORY, text);
  expect(locations.map(({ path, start, end }) => `${path} ${start} ${end}`)).toEqual(expected);
});

test("overlapping ranges show each line once, and a range over the limit is skipped", async () => {
  const ranges = [
    [9, 9],
    [-3, 2],
    [10, 100],
    [2, 3],
  ].map(([start, end]) => ({ path: "lib/read.ts", side: "head", start, end }));

  expect(await renderRanges(FAKE_REPOSITORY, ranges, { maxCharacters: 100 })).toEqual([
    '=== "lib/read.ts" (side head, 100 lines)\n@@\n1|read1();\n2|read2();\n3|read3();\n@@\n9|read9();',
  ]);
});

test("maxCharacters includes the headers and separators", async () => {
  const ranges = ["lib/read.ts", "lib/cited.ts"].flatMap((path) =>
    [1, 3, 5].map((line) => ({ path, side: "head", start: line, end: line })),
  );
  const text = (await renderRanges(FAKE_REPOSITORY, ranges, { maxCharacters: 150 })).join("\n\n");

  expect(text).toContain("1|cited1();");
  expect(text.length).toBeLessThanOrEqual(150);
});

test.each([
  ["a tool call returned it", { isFromToolCall: true }, "", true],
  ["the brief shows it", {}, '=== "deploy.sh"\n+2|export SIGNING_KEY=unrecognized', true],
  ["no role has received it", {}, "", false],
])(
  "a possible credential is attached only if a role has already received it: %s",
  async (_, rangeFlags, diff, expected) => {
    const ranges = [{ path: "deploy.sh", side: "head", start: 1, end: 2, ...rangeFlags }];
    const [text] = await renderRanges(FAKE_REPOSITORY, ranges, {
      maxCharacters: 200,
      briefLines: parseBriefLines(diff),
    });
    expect(text.includes("SIGNING_KEY")).toBe(expected);
  },
);

test("a long run of lines that the brief shows verbatim is replaced by a reference", async () => {
  const formatRows = (start, end, name = "read") =>
    Array.from({ length: end - start + 1 }, (_, index) => `${start + index}|${name}${start + index}();`);
  const briefLines = parseBriefLines(
    [
      '=== "lib/read.ts" (modified)',
      ...formatRows(2, 10).map((row) => `+${row}`),
      ...formatRows(11, 20),
      ...formatRows(22, 24),
      ...formatRows(25, 45, "removed"),
      '=== "lib/cited.ts"',
      ...formatRows(25, 45),
    ].join("\n"),
  );
  const ranges = [{ path: "lib/read.ts", side: "head", start: 1, end: 45 }];

  const [text] = await renderRanges(FAKE_REPOSITORY, ranges, { maxCharacters: 420, briefLines });
  expect(text.split("\n").slice(2)).toEqual([
    "1|read1();",
    "[The brief shows lines 2-20.]",
    ...formatRows(21, 45),
  ]);
});

test.each([
  ["hasPath", "lib/cart/index.ts", true],
  ["hasPath", "lib/tax/index.ts", false],
  ["hasPath", "src/rate.ts", true],
  ["hasPath", "src/ate.ts", false],
  ["hasTerm", "total(", true],
  ["hasTerm", "addTax", true],
  ["hasTerm", "default: ", false],
  ["hasTerm", "tot", false],
])("mentions.%s(%j) is %s", (method, value, expected) => {
  const mentions = parseMentions("By default `total` skips addTax (cart/index.ts:3). See rate.ts.");
  expect(mentions[method](value)).toBe(expected);
});
