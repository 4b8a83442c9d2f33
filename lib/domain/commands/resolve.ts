import type { Severity } from "#/lib/domain/findings/severity.ts";

/** `resolve` dismisses a P0 only with a `reason`, and not if it applies to all open findings (`isForAll`). */
export function canResolveFinding(
  severity: Severity,
  { isForAll, reason }: { isForAll: boolean; reason: string | null },
): boolean {
  return severity !== "P0" || (!isForAll && Boolean(reason));
}
