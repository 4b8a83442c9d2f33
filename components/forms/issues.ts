import type { RequestError } from "#/components/data/query-client.ts";
import type { ValidationIssue } from "#/lib/server/api/errors.ts";

/** Whether `issue` is about the value at the path `name`, or about a part of that value. */
export function isIssueInField({ field }: ValidationIssue, name: string): boolean {
  return field === name || field.startsWith(`${name}.`);
}

/** Prepends `fieldLabel` if `message` starts in lowercase. Otherwise returns `message`, which is a full sentence. */
export function formatIssueMessage(fieldLabel: string, message: string): string {
  return /^[a-z]/.test(message) ? `${fieldLabel} ${message}.` : message;
}

/** Formats `issue` for display outside its field: `action.wordings.0.title` becomes "Title". */
export function describeIssue({ field, message }: ValidationIssue): string {
  const name = field.split(".").findLast((segment) => !/^\d+$/.test(segment)) ?? "input";
  const lowercaseLabel = name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
  const fieldLabel = lowercaseLabel.charAt(0).toUpperCase() + lowercaseLabel.slice(1);
  return /^[a-z]/.test(message) ? formatIssueMessage(fieldLabel, message) : `${fieldLabel}: ${message}`;
}

/**
 * Returns the text to display. For a validation error it is built from `data.issues`, because `message` contains field
 * paths.
 */
export function describeError({ message, data }: Pick<RequestError, "message" | "data">): string {
  return data?.issues?.map(describeIssue).join(" ") ?? message;
}
