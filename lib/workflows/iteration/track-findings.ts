import type { FileChange } from "#/lib/domain/diff/change.ts";
import { mapLocation } from "#/lib/domain/diff/map-location.ts";
import {
  createFileLocation,
  isFindingStatus,
  isFromTool,
  type KnownFinding,
  type RawFinding,
} from "#/lib/domain/findings/finding.ts";
import type { FindingHistory, TrackedLocation } from "#/lib/domain/findings/revise.ts";
import type { LoadedChange } from "#/lib/engine/brief/masked-repository.ts";
import { getFixState, type ReviewedHead } from "./fix-state.ts";
import type { InterdiffSource } from "./interdiff.ts";

type TrackingRequest = {
  head: string;
  change: LoadedChange;
  findings: FindingHistory[];
  /** The review iterations, oldest first. */
  iterations: ReviewedHead[];
  /** The files that the last complete review did not read. */
  unreadPaths: Set<string>;
  hasChangedSince(iterationId: number): boolean;
};

/** Maps each kept finding of earlier iterations to `head`. The keys are finding numbers. */
export async function trackFindings(
  interdiffSource: InterdiffSource,
  { head, change, findings, iterations, unreadPaths, hasChangedSince }: TrackingRequest,
): Promise<Map<number, TrackedLocation>> {
  const readablePaths = new Set(change.unmaskedFiles.map(({ path }) => path));
  const lastReview = iterations.findLast(({ status }) => status === "complete");
  const isChangeEdited = !lastReview || hasChangedSince(lastReview.id);
  const isAuthorEdit = ({ oldPath }: FileChange): boolean => isChangeEdited || unreadPaths.has(oldPath);
  const trackedLocationsByNumber = new Map<number, TrackedLocation>();
  for (const finding of findings.filter(({ status }) => isFindingStatus(status))) {
    const interdiff = await interdiffSource.loadInterdiff(finding.locatedAt);
    const mappingResult = interdiff
      ? mapLocation(interdiff, finding.location)
      : { location: createFileLocation(finding.location.path), isTouched: false };
    // Coverage contains only readable files, and a finding can be in any other file.
    const isEditedOutsideCoverage =
      !readablePaths.has(mappingResult.location.path) && (!interdiff || mappingResult.isTouched);
    const hasCodeChanged = hasChangedSince(finding.judgedIn) || isEditedOutsideCoverage;
    trackedLocationsByNumber.set(finding.number, {
      location: mappingResult.location,
      isTouched: mappingResult.isTouched && hasCodeChanged,
      hasCodeChanged,
      pushedDiff: hasCodeChanged ? (interdiff ?? change.unmaskedFiles) : [],
      fixState: await getFixState(interdiffSource, finding, { head, iterations, isAuthorEdit }),
    });
  }
  return trackedLocationsByNumber;
}

export function needsRecheckAfterPush({ status }: KnownFinding, location?: TrackedLocation): boolean {
  return location?.fixState === "edited" || (status === "open" && location?.hasCodeChanged === true);
}

/**
 * Returns the tool findings in `findings` that must not be raised again: all except the fixed and unruled ones. A tool
 * reports the same findings at every run.
 */
export function listKnownToolFindings(findings: FindingHistory[]): RawFinding[] {
  const statusesByNumber = new Map(findings.map(({ number, status }) => [number, status]));
  return findings
    .filter(
      ({ number, original }) =>
        !["fixed", "unruled"].includes(statusesByNumber.get(original.mergedInto ?? number) ?? ""),
    )
    .flatMap(({ original }) => original.sources.filter(isFromTool));
}

export function listKnownFindings(
  findings: FindingHistory[],
  trackedLocationsByNumber: Map<number, TrackedLocation>,
): KnownFinding[] {
  return findings.flatMap(({ number, status, severity, original }) => {
    const location = trackedLocationsByNumber.get(number)?.location;
    // Uses the reviewer's text instead of the judge's, so that a repeated reviewer response is detected as a duplicate.
    const { category, title, claim } = original.sources[0] ?? original;
    return location && isFindingStatus(status)
      ? [{ number, status, severity, location, category, title, claim }]
      : [];
  });
}
