import { mapLocation } from "#/lib/domain/diff/map-location.ts";
import type { KnownNote } from "#/lib/domain/findings/finding.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";
import type { Workspace } from "./workspace.ts";

/** Returns the follow-up notes of earlier iterations, with their locations at the head of `workspace`. */
export async function loadKnownNotes(workspace: Workspace, { findings }: PullHistory): Promise<KnownNote[]> {
  const notes: KnownNote[] = [];
  for (const { number, status, severity, location, locatedAt, original } of findings) {
    if (status !== "noted") continue;
    const interdiff = (await workspace.loadInterdiff(locatedAt)) ?? [];
    const { category, title, claim } = original;
    const headLocation = mapLocation(interdiff, location).location;
    notes.push({ number, status, severity, category, title, claim, location: headLocation });
  }
  return notes;
}
