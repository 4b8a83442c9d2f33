import { getCustomReviewerName } from "./finding.ts";

const LABEL_BY_ROLE = new Map([
  ["ci", "CI"],
  ["contracts", "Security and API"],
  ["robustness", "Correctness"],
  ["secretlint", "Secret scan"],
]);

/** Returns the display name of `role`, or undefined if it is the capitalized identifier. */
export function getRoleLabel(role: string): string | undefined {
  const customName = getCustomReviewerName(role);
  return customName ? `${capitalizeName(customName)} (custom)` : LABEL_BY_ROLE.get(role);
}

export function formatRoleName(role: string): string {
  return getRoleLabel(role) ?? capitalizeName(role.replaceAll("_", " "));
}

function capitalizeName(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}
