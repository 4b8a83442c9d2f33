// The invariants that must hold under any fault, as pure functions. Each returns its violations as messages.

export const MAX_STALL_MS = 30_000;

export type TimeSpan = { startedAt: number; endedAt: number };

/** The interval from a user's action until Tribunal finished the resulting work. `endedAt` is null if it never did. */
export type WorkItem = { name: string; startedAt: number; endedAt: number | null; progressTimes: number[] };

export function checkLostWork(
  workItems: WorkItem[],
  acknowledgedGuids: string[],
  storedDeliveryGuids: string[],
): string[] {
  const storedGuids = new Set(storedDeliveryGuids);
  return [
    ...workItems.filter(({ endedAt }) => endedAt === null).map(({ name }) => `${name} did not complete`),
    ...acknowledgedGuids
      .filter((guid) => !storedGuids.has(guid))
      .map((guid) => `the acknowledged delivery ${guid} is not stored`),
  ];
}

/** The comment and review bodies, thread paths and commit subjects that Tribunal wrote to a pull request. */
export type BotWrites = { texts: string[]; threadPaths: string[]; commitSubjects: string[] };

/**
 * Two texts are duplicates if they have the same marker, even if their wording changed between attempts. A finding that
 * is raised twice gets two markers, so it is identified by its file, which has one seeded defect.
 */
export function checkDuplicateWrites({ texts, threadPaths, commitSubjects }: BotWrites): string[] {
  const identities = texts.filter(Boolean).map((text) => /<!-- tribunal.*?-->/.exec(text)?.[0] ?? text);
  return [
    ...findDuplicates(identities).map((text) => `posted twice: ${text.slice(0, 100)}`),
    ...findDuplicates(threadPaths).map((path) => `raised twice: ${path}`),
    ...findDuplicates(commitSubjects).map((subject) => `committed twice: ${subject}`),
  ];
}

/**
 * A ledger row. `turnKey` identifies a role's turn in an iteration, and `requestKey` identifies the bytes that were
 * sent.
 */
export type LedgerEntry = {
  turnKey: string;
  requestKey: string;
  requestedAt: number;
  storedAt: number | null;
};

/**
 * `ledgers` has one ledger for each database that a restore replaced, and one for the final database. A call can be in
 * several ledgers.
 */
export function checkLedgers(ledgers: LedgerEntry[][], servedCallCount: number): string[] {
  const recordedCalls = new Set(
    ledgers.flat().map(({ turnKey, requestedAt }) => `${turnKey} at ${requestedAt}`),
  );
  const missingCount = servedCallCount - recordedCalls.size;
  return [
    ...new Set(ledgers.flatMap(checkDuplicateCalls)),
    ...(missingCount > 0 ? [`${missingCount} calls are missing from the ledger`] : []),
  ];
}

function checkDuplicateCalls(ledger: LedgerEntry[]): string[] {
  const storedCalls = ledger.filter(({ storedAt }) => storedAt !== null);
  const duplicateCalls = ledger.filter((call) =>
    storedCalls.some(
      (storedCall) =>
        storedCall !== call &&
        (storedCall.turnKey === call.turnKey || storedCall.requestKey === call.requestKey) &&
        (call.storedAt !== null
          ? storedCall.requestedAt <= call.requestedAt
          : (storedCall.storedAt as number) < call.requestedAt),
    ),
  );
  return duplicateCalls.map(({ turnKey }) => `billed again for ${turnKey}`);
}

/** A head's state on GitHub, and the lines for which each reviewer has returned a final response. */
export type HeadSnapshot = {
  isPassing: boolean;
  lines: string[];
  readLinesByReviewer: Record<string, string[]>;
  defectText: string;
};

export function checkFalsePass({
  isPassing,
  lines,
  readLinesByReviewer,
  defectText,
}: HeadSnapshot): string[] {
  if (!isPassing) return [];
  return [
    ...lines
      .filter((line) => line.includes(defectText))
      .map((line) => `check passed with the defect in: ${line}`),
    ...Object.entries(readLinesByReviewer).flatMap(([reviewer, readLines]) =>
      lines
        .filter((line) => !readLines.includes(line))
        .map((line) => `check passed before ${reviewer} had read: ${line}`),
    ),
  ];
}

/** Returns the work item's longest interval that is outside `faultSpans` and contains none of `progressTimes`. */
export function computeMaxStallMs(
  { startedAt, endedAt, progressTimes }: WorkItem,
  faultSpans: TimeSpan[],
): number {
  if (endedAt === null) return 0;
  const timestamps = [
    startedAt,
    endedAt,
    ...progressTimes,
    ...faultSpans.flatMap((faultSpan) => [faultSpan.startedAt, faultSpan.endedAt]),
  ]
    .filter((timestamp) => timestamp >= startedAt && timestamp <= endedAt)
    .sort((a, b) => a - b);
  const stallDurationsMs = timestamps.slice(1).map((endMs, index) => {
    const startMs = timestamps[index];
    return faultSpans.some((faultSpan) => faultSpan.startedAt <= startMs && endMs <= faultSpan.endedAt)
      ? 0
      : endMs - startMs;
  });
  return Math.max(0, ...stallDurationsMs);
}

export function checkResumeLatency(workItems: WorkItem[], faultSpans: TimeSpan[]): string[] {
  return workItems.flatMap((workItem) => {
    const stallMs = computeMaxStallMs(workItem, faultSpans);
    return stallMs > MAX_STALL_MS ? `${workItem.name} stalled for ${(stallMs / 1000).toFixed(1)} s` : [];
  });
}

function findDuplicates(items: string[]): string[] {
  return items.filter((item, index) => items.indexOf(item) !== index);
}
