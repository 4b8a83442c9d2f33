import type { ReactNode } from "react";
import { Badge } from "#/components/ui/badge.tsx";
import type { Tone } from "#/components/ui/tone.ts";
import { formatFindingId } from "#/lib/domain/findings/finding.ts";
import type { FindingResponse } from "#/lib/server/api/routers/pulls/views/finding.ts";

const STATUS_DISPLAYS: Record<Exclude<FindingResponse["status"], "open">, [label: string, tone: Tone]> = {
  fixed: ["Fixed", "success"],
  withdrawn: ["Withdrawn", "neutral"],
  deferred: ["Deferred", "neutral"],
  conceded: ["Conceded", "neutral"],
  dismissed: ["Dismissed", "neutral"],
  dropped: ["Dropped", "neutral"],
  noted: ["Follow-up note", "neutral"],
  merged: ["Duplicate", "neutral"],
  unruled: ["Not ruled on", "warning"],
};

const EVENT_LABELS: Record<string, string> = {
  fixed: "saw it fixed in the code",
  withdrawn: "withdrew it",
  deferred: "left it for later",
  conceded: "conceded it",
  dismissed: "dismissed it",
  upheld: "found it still open",
  contested: "left it to a person",
  reopened: "found it back",
  raised: "found it graver than it seemed",
};

export function formatStatus(status: FindingResponse["status"]): string {
  return status === "open" ? "Open" : STATUS_DISPLAYS[status][0];
}

export function StatusBadge({
  finding: { status, mergedInto: mergedIntoNumber, contested: contestReason },
}: {
  finding: FindingResponse;
}): ReactNode {
  if (contestReason) return <Badge tone="warning">Needs a ruling</Badge>;
  if (status === "open") return null;
  const [label, tone] = STATUS_DISPLAYS[status];
  return (
    <Badge tone={tone}>
      {status === "merged" && mergedIntoNumber ? `Same as ${formatFindingId(mergedIntoNumber)}` : label}
    </Badge>
  );
}

/** Describes a history event of `kind`, as the text that follows the actor's name. */
export function describeEvent({
  kind,
  byPerson: isByUser,
  severity,
}: FindingResponse["history"][number]): string {
  if (kind === "regraded") return `changed its severity to ${severity}`;
  return isByUser && kind === "reopened" ? "restored it" : (EVENT_LABELS[kind] ?? kind);
}
