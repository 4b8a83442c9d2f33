import { checkSyntax } from "#/lib/adapters/syntax/check-syntax.ts";
import { hasComputedHunks } from "#/lib/domain/diff/change.ts";
import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import { areLocationsOverlapping } from "#/lib/domain/findings/duplicates.ts";
import { type Finding, listKeptFindings } from "#/lib/domain/findings/finding.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import { type MaskedRepository, readLines } from "#/lib/engine/brief/masked-repository.ts";

/**
 * Sets `committable` so that no two committable suggestions overlap; the more severe finding takes precedence. The
 * location of an earlier open finding stays reserved until a push edits its lines.
 */
export async function markCommittable(
  maskedRepository: MaskedRepository,
  findings: Finding[],
  { known: knownFindings, newLines }: Pick<Brief, "known" | "newLines">,
): Promise<Finding[]> {
  const reservedLocations = knownFindings
    .filter(({ status }) => status === "open")
    .map(({ location }) => location)
    .filter((location) => !newLines?.some((newRange) => areLocationsOverlapping(newRange, location)));
  const committableFindings = new Set<Finding>();
  for (const finding of listKeptFindings(findings)) {
    const isOverlapping = reservedLocations.some((reservedLocation) =>
      areLocationsOverlapping(reservedLocation, finding.location),
    );
    if (isOverlapping || !(await isCommittable(maskedRepository, finding))) continue;
    committableFindings.add(finding);
    reservedLocations.push(finding.location);
  }
  return findings.map((finding) => ({ ...finding, committable: committableFindings.has(finding) }));
}

/** A suggestion block can be committed directly from GitHub, so `suggestion` must be verified and have valid syntax. */
async function isCommittable(
  maskedRepository: MaskedRepository,
  { suggestion, location, ruling }: Finding,
): Promise<boolean> {
  const { path, side, start, end } = location;
  const isVerified = ruling?.verified && ruling.suggestionHolds;
  if (suggestion === null || side !== "head" || start === 0 || !isVerified) return false;
  if (maskedRepository.change.some((file) => file.path === path && hasComputedHunks(file))) return false;
  const lines = await readLines(maskedRepository, side, path);
  if (!lines) return false;

  const originalText = lines.slice(start - 1, end).join("\n");
  const replacement = suggestion.replace(/\r?\n$/, "");
  if (replacement === originalText || `${originalText}${replacement}`.includes(SECRET_MASK)) return false;
  const patchedLines = lines.toSpliced(start - 1, end - start + 1, replacement);
  return (await checkSyntax(path, `${patchedLines.join("\n")}\n`)) === "valid";
}
