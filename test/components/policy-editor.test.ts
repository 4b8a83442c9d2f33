import { expect, test } from "vitest";
import * as z from "zod";
import { describeValue } from "#/components/policy/labels.ts";
import { createBlankObject, setObjectField } from "#/components/policy/object-values.ts";
import { resolvePanel } from "#/components/policy/panels.ts";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { toKeyShape } from "#/lib/domain/policy/key-shape.ts";

test.each([
  ["nullable text", z.string().nullable(), { kind: "text", isNullable: true }],
  ["long text", z.string().max(8000), { kind: "text", isMultiline: true }],
  [
    "an object",
    z.object({ a: z.string().optional() }),
    { kind: "object", fields: [{ name: "a", isRequired: false }] },
  ],
  [
    "a list of objects",
    z.array(z.object({ a: z.int() })),
    { kind: "objects", fields: [{ name: "a", isRequired: true }] },
  ],
  ["a nested object", z.object({ a: z.string(), b: z.object({ c: z.string() }) }), { kind: "other" }],
  ["a record", z.record(z.string(), z.string()), { kind: "other" }],
])("the shape of %s is derived from its schema", (_name, schema, expected) => {
  expect(toKeyShape(z.toJSONSchema(schema))).toMatchObject(expected);
});

test("every key that an admin can edit has a control", () => {
  const keysWithoutControl = Object.values(DESCRIPTOR_BY_KEY).filter(
    ({ valueShape, section }) => valueShape.kind === "other" && section !== "limits",
  );
  expect(keysWithoutControl.map(({ name }) => name)).toEqual([]);
});

test("each role's model is an optional field, and the fallback model is nullable", () => {
  const { role_models: roleModelsDescriptor, fallback_model: fallbackModelDescriptor } = DESCRIPTOR_BY_KEY;
  expect(
    roleModelsDescriptor.valueShape.fields.map(({ name, valueShape, isRequired }) => [
      name,
      valueShape.kind,
      isRequired,
    ]),
  ).toEqual(["reviewers", "critic", "judge", "fixer"].map((name) => [name, "text", false]));
  expect(fallbackModelDescriptor.valueShape).toMatchObject({ kind: "text", isNullable: true });
  expect(describeValue("role_models", { judge: "large" })).toBe("judge: large");
  expect(describeValue("fallback_model", null)).toBe("none");
});

test("a new item has only the required fields, and only an optional field is omitted when cleared", () => {
  const { fields } = DESCRIPTOR_BY_KEY.rules.valueShape;
  const getField = (name) => fields.find((field) => field.name === name);
  const rule = { id: "sql", paths: ["db/"], instructions: "Bind." };
  expect(createBlankObject(fields)).toEqual({ id: "", instructions: "" });
  expect(setObjectField(rule, getField("paths"), [])).toEqual({ id: "sql", instructions: "Bind." });
  expect(setObjectField(rule, getField("id"), "")).toEqual({ ...rule, id: "" });
  expect(describeValue("rules", [rule])).toBe("id: sql, paths: db/, instructions: Bind.");
});

test.each([
  ["", "account", "mode"],
  ["merge-section", "repository", "merge"],
  ["quiet_seconds", "repository", "triggers"],
  ["replay", "repository", "severity"],
  ["overrides", "account", "overrides"],
  ["overrides", "repository", "mode"],
  ["constructor", "account", "mode"],
])("the fragment %j in the %s editor selects the panel %s", (fragment, scopeKind, expected) => {
  expect(resolvePanel(fragment, scopeKind)).toBe(expected);
});
