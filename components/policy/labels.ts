import { getRoleLabel } from "#/lib/domain/findings/role-labels.ts";
import type { NotificationChannel } from "#/lib/domain/policy/channels.ts";
import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { POLICY_FILE } from "#/lib/domain/policy/file-name.ts";
import type { ObjectField } from "#/lib/domain/policy/key-shape.ts";
import type { PolicyLayerName } from "#/lib/domain/policy/layers.ts";
import type { PolicyKey, SeverityRule } from "#/lib/domain/policy/schema.ts";
import type { ObjectValue } from "./object-values.ts";

const MAX_DESCRIBED_CHARACTERS = 120;

export const LAYER_NAMES: Record<PolicyLayerName, string> = {
  default: "Default",
  instance: "From the instance",
  account: "From the account",
  repository: "From the repository",
  file: `From ${POLICY_FILE}`,
};

/** Converts an identifier such as `missing_error_handling` or `REQUEST_CHANGES` to sentence case. */
export function humanizeIdentifier(identifier: string): string {
  return (
    getRoleLabel(identifier) ??
    identifier.charAt(0).toUpperCase() + identifier.slice(1).toLowerCase().replace(/[_-]/g, " ")
  );
}

export function describeValue(key: PolicyKey, value: unknown): string {
  if (value === undefined) return "inherited";
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (typeof value !== "object") return String(value);
  if (key === "severity_rules") return (value as SeverityRule[]).map(describeRule).join("; ") || "none";
  if (key === "notify")
    return (
      (value as NotificationChannel[])
        .map(({ name, kind, events }) => `${name} (${kind}: ${events?.join(", ") ?? "every event"})`)
        .join("; ") || "none"
    );
  const { valueShape } = DESCRIPTOR_BY_KEY[key];
  if (valueShape.kind === "object" || valueShape.kind === "objects")
    return (
      ([value].flat() as ObjectValue[]).map((item) => describeObject(item, valueShape.fields)).join("; ") ||
      "none"
    );
  return (Array.isArray(value) ? value : Object.keys(value)).join(", ") || "none";
}

function describeObject(object: ObjectValue, fields: ObjectField[]): string {
  const presentFields = fields.filter(({ name }) => name in object);
  return presentFields
    .map(({ name }) => `${name}: ${truncateText([object[name]].flat().join(" "))}`)
    .join(", ");
}

function truncateText(text: string): string {
  const characters = [...text];
  return characters.length > MAX_DESCRIBED_CHARACTERS
    ? `${characters.slice(0, MAX_DESCRIBED_CHARACTERS).join("")}…`
    : text;
}

function describeRule({
  category,
  path,
  reviewer,
  set: fixedSeverity,
  raise: minSeverity,
  cap: maxSeverity,
}: SeverityRule): string {
  const matcherLabels = [
    category?.join(", ") ?? "anything",
    path && `in ${path.join(", ")}`,
    reviewer && `from ${reviewer.join(", ")}`,
  ];
  const severityLabel =
    fixedSeverity ??
    (minSeverity && `at least ${minSeverity}`) ??
    (maxSeverity && `at most ${maxSeverity}`) ??
    "ignored";
  return `${matcherLabels.filter(Boolean).join(" ")} is ${severityLabel}`;
}
