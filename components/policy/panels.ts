import { DESCRIPTOR_BY_KEY } from "#/lib/domain/policy/describe-keys.ts";
import { POLICY_KEYS } from "#/lib/domain/policy/schema.ts";
import { POLICY_SECTIONS, type PolicySectionName } from "#/lib/domain/policy/sections.ts";
import type { PolicyScope } from "./use-policy-calls.ts";

/** The editor shows one panel at a time. */
export type EditorPanel = PolicySectionName | "overrides" | "versions";

export type PanelLink = { panel: EditorPanel; anchor: string; title: string };

export function listPanelLinks(scopeKind: PolicyScope["kind"]): PanelLink[] {
  return [
    ...(Object.keys(POLICY_SECTIONS) as PolicySectionName[]).map((panel) => ({
      panel,
      anchor: `${panel}-section`,
      title: POLICY_SECTIONS[panel].title,
    })),
    ...(scopeKind === "account"
      ? [{ panel: "overrides", anchor: "overrides", title: "Overrides" } as const]
      : []),
    { panel: "versions", anchor: "versions", title: "Versions" },
  ];
}

/** `anchor` is the URL fragment, which names a panel, a key or the replay. Other values select the first panel. */
export function resolvePanel(anchor: string, scopeKind: PolicyScope["kind"]): EditorPanel {
  if (anchor === "replay") return "severity";
  const key = POLICY_KEYS.find((name) => name === anchor);
  if (key) return DESCRIPTOR_BY_KEY[key].section;
  return listPanelLinks(scopeKind).find((link) => link.anchor === anchor)?.panel ?? "mode";
}
