import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { type KeyDescriptor, listSectionKeys } from "#/lib/domain/policy/describe-keys.ts";
import { buildPolicyJsonSchema } from "#/lib/domain/policy/json-schema.ts";
import { parsePolicy } from "#/lib/domain/policy/parse.ts";
import { repositoryKeys } from "#/lib/domain/policy/repository-keys.ts";
import { DEFAULT_POLICY } from "#/lib/domain/policy/schema.ts";
import { POLICY_SECTIONS, type PolicySectionName } from "#/lib/domain/policy/sections.ts";

const formatInlineCode = (value) => `\`${value}\``;

const TYPE_LABELS_BY_KIND = { switch: "`true` or `false`", text: "Text", list: "A list" };
const TYPE_LABELS_BY_KEY = {
  rules: "[Rules](rules.md#policy-rules)",
  custom_reviewers: "[Reviewers](rules.md#custom-reviewers)",
  severity_rules: "[Rules](policy.md#severity-rules)",
  notify: "[Channels](notifications.md)",
  model_prices: "[Prices by model](providers.md#prices)",
  role_models: "[Models by role](providers.md#models-by-role)",
};

function describeAcceptedValues({ name, valueShape }: KeyDescriptor) {
  if (valueShape.kind === "choice") return `One of ${valueShape.options.map(formatInlineCode).join(", ")}`;
  if (valueShape.kind === "choices") return `Some of ${valueShape.options.map(formatInlineCode).join(", ")}`;
  if (valueShape.kind !== "number") return TYPE_LABELS_BY_KIND[valueShape.kind] ?? TYPE_LABELS_BY_KEY[name];
  if (valueShape.min === undefined) return "Above 0";
  return valueShape.max === undefined
    ? `${valueShape.min} or more`
    : `${valueShape.min} to ${valueShape.max}`;
}

function formatKeyRow(keyDescriptor: KeyDescriptor) {
  const defaultValue = DEFAULT_POLICY[keyDescriptor.name];
  const defaultText =
    (typeof defaultValue === "object" ? Object.values(defaultValue ?? {}) : [defaultValue])
      .map(formatInlineCode)
      .join(", ") || "None";
  const cells = [
    formatInlineCode(keyDescriptor.name),
    keyDescriptor.isRepositoryKey ? "✓" : "",
    describeAcceptedValues(keyDescriptor),
    defaultText,
    `**${keyDescriptor.title}.** ${keyDescriptor.description}`,
  ];
  return `| ${cells.join(" | ")} |`;
}

test("the manual lists each key as the schema describes it (npm run docs:policy rewrites it)", async () => {
  const sections = Object.entries(POLICY_SECTIONS).map(([name, { title, description }]) =>
    [
      `## ${title}\n\n${description}\n`,
      "| Key | File | Takes | Default | Meaning |\n|---|---|---|---|---|",
      ...listSectionKeys(name as PolicySectionName).map(formatKeyRow),
    ].join("\n"),
  );
  const introduction =
    "# Policy keys\n\nA ✓ marks what `.tribunal.yml` can set. [Policy](policy.md) says how the layers combine. `npm run docs:policy` writes this\npage from the schema.";

  await expect(`${[introduction, ...sections].join("\n\n")}\n`).toMatchFileSnapshot(
    "../../../docs/policy-keys.md",
  );
});

test("the JSON Schema has every key of the file, and accepts and rejects the same input as the parser", () => {
  const schema = buildPolicyJsonSchema();
  const isValid = new Ajv().compile(schema);
  const defaults = Object.fromEntries(Object.keys(repositoryKeys).map((key) => [key, DEFAULT_POLICY[key]]));
  const validityByPolicyYaml = {
    [JSON.stringify(defaults)]: true,
    "skip_reviewers: spec\nignore_paths:": true,
    "severity_rules:\n  - { path: src/**, category: [logic_error], raise: P0 }": true,
    "severity_rules: { reviewer: spec, ignore: true }": true,
    "severity_rules: [{ raise: P4 }]": false,
    "severity_rules: [{ paths: src, cap: P2 }]": false,
    "skip_reviewers: [speling]": false,
    "block_at_p1: 0": false,
    "mode: decide": false,
  };

  expect(Object.keys(schema.properties)).toEqual(Object.keys(repositoryKeys));
  for (const [policyYaml, isExpectedValid] of Object.entries(validityByPolicyYaml))
    expect([isValid(parse(policyYaml)), parsePolicy(policyYaml, "repository").ok], policyYaml).toEqual([
      isExpectedValid,
      isExpectedValid,
    ]);
});
