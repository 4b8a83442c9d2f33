import { closest, distance } from "fastest-levenshtein";
import type * as z from "zod";
import { channelSchema } from "./channels.ts";
import { roleModelsSchema } from "./model-keys.ts";
import { operatorKeys, priceSchema } from "./operator-keys.ts";
import { severityRuleSchema } from "./repository-keys.ts";
import { customReviewerSchema, ruleSchema } from "./team-rules.ts";

/** `message` includes the key name. `fieldMessage` omits it, for display next to the field at `path`. */
export type IssueExplanation = { path: PropertyKey[]; message: string; fieldMessage: string };

const DESCRIPTION_BY_TYPE: Record<string, string> = {
  boolean: "true or false",
  int: "an integer",
  number: "a number",
  string: "a string",
  object: "a mapping",
  record: "a mapping",
};

const NESTED_SCHEMA_BY_KEY: Record<string, z.ZodObject> = {
  model_prices: priceSchema,
  notify: channelSchema,
  role_models: roleModelsSchema,
  severity_rules: severityRuleSchema,
  rules: ruleSchema,
  custom_reviewers: customReviewerSchema,
};

/** Converts a zod `issue` to messages for the author of a YAML file or a form. */
export function explainIssue(issue: z.core.$ZodIssue, topLevelKeys: string[]): IssueExplanation[] {
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => {
      const message = explainUnknownKey(key, issue.path, topLevelKeys);
      return { path: [...issue.path, key], message, fieldMessage: message };
    });
  }
  const name = issue.path.filter((segment) => typeof segment === "string").join(".") || "the policy";
  const fieldMessage = formatFieldMessage(issue);
  return [{ path: issue.path, message: `${name} ${fieldMessage}`, fieldMessage }];
}

function explainUnknownKey(key: string, parentPath: PropertyKey[], topLevelKeys: string[]): string {
  if (parentPath.length === 0 && key === "locked_keys") {
    return "locked_keys cannot be set in a repository's file; set it in the account's or the instance's policy";
  }
  if (parentPath.length === 0 && Object.hasOwn(operatorKeys, key)) {
    return `${key} cannot be set in a repository's file; set it in Tribunal's dashboard`;
  }
  const validKeys =
    parentPath.length === 0
      ? topLevelKeys
      : Object.keys(NESTED_SCHEMA_BY_KEY[String(parentPath[0])]?.shape ?? {});
  const nearestKey = findNearestKey(key, validKeys);
  const message = `unknown key ${formatValue(key)}`;
  if (nearestKey) return `${message}; the nearest valid key is "${nearestKey}"`;
  if (parentPath.length > 0) return `${message}; the valid keys here are ${validKeys.join(", ")}`;
  return /instruction/i.test(key)
    ? `${message}; write instructions for the reviewers under "rules"`
    : message;
}

function formatFieldMessage(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_value":
      if (issue.path[0] === "locked_keys") {
        const suggestion = findNearestKey(String(issue.input), issue.values.map(String));
        const hint = suggestion ? `; the nearest key that can be locked is "${suggestion}"` : "";
        return `cannot contain ${formatValue(issue.input)}${hint}`;
      }
      return `cannot be ${formatValue(issue.input)}; choose from ${issue.values.join(", ")}`;
    case "invalid_type":
      return `must be ${DESCRIPTION_BY_TYPE[issue.expected] ?? issue.expected}, not ${formatValue(issue.input)}`;
    case "too_small":
      if (issue.origin === "string") return "cannot be empty";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      if (issue.origin === "array") return `can contain at most ${issue.maximum} values`;
      return `must be at most ${issue.maximum}${issue.origin === "string" ? " characters long" : ""}`;
    default:
      return issue.message;
  }
}

/** Returns the valid key within an edit distance of `maxDistance` from `key`, or else one that contains `key`. */
function findNearestKey(key: string, validKeys: string[]): string | null {
  const normalizedKey = key.toLowerCase().slice(0, 60);
  const nearestKey = closest(normalizedKey, validKeys);
  const maxDistance = normalizedKey.length < 4 ? 1 : Math.max(2, normalizedKey.length / 4);
  if (nearestKey && distance(normalizedKey, nearestKey) <= maxDistance) return nearestKey;
  return validKeys.find((name) => normalizedKey.length >= 4 && name.includes(normalizedKey)) ?? null;
}

function formatValue(value: unknown): string {
  if (value === null || value === undefined) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  const formattedValue = typeof value === "string" ? JSON.stringify(value) : String(value);
  return formattedValue.length > 60 ? `${formattedValue.slice(0, 60)}…` : formattedValue;
}
