import type { ReactNode } from "react";
import { Badge } from "#/components/ui/badge.tsx";
import type { Tone } from "#/components/ui/tone.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";

export type Repository = ApiOutputs["repositories"]["get"];

const STATUS_DISPLAYS: Record<Repository["status"], { label: string; tone: Tone }> = {
  new: { label: "Not set up", tone: "accent" },
  connected: { label: "Connected", tone: "success" },
  paused: { label: "Paused", tone: "warning" },
  disconnected: { label: "Disconnected", tone: "neutral" },
  removed: { label: "Removed on GitHub", tone: "neutral" },
};

export function StatusBadge({ status }: Pick<Repository, "status">): ReactNode {
  return <Badge tone={STATUS_DISPLAYS[status].tone}>{STATUS_DISPLAYS[status].label}</Badge>;
}

export function isDisconnectedOrRemoved({ status }: Repository): boolean {
  return status === "disconnected" || status === "removed";
}

/** Returns text such as "Decides, responds and merges". */
export function describeEnabledFeatures({
  mode,
  respond: isRespondEnabled,
  merge: isMergeEnabled,
}: Repository): string {
  if (mode === "observe") return "Observes";
  const verbs = [
    mode === "decide" ? "Decides" : "Advises",
    ...(isRespondEnabled ? ["responds"] : []),
    ...(isMergeEnabled ? ["merges"] : []),
  ];
  return new Intl.ListFormat("en-GB").format(verbs);
}
