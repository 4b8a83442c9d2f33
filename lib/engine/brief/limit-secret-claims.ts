import type { RawFinding } from "#/lib/domain/findings/finding.ts";
import { formatCodeBlock, formatCountWithNoun } from "#/lib/domain/markdown/markdown.ts";
import { truncateText } from "./data-block.ts";

const MAX_SINGLE_CLAIMS = 20;
const MAX_LIST_CHARACTERS = 4_000;

/**
 * Retains the first `MAX_SINGLE_CLAIMS` of `claims`, and combines the rest into one claim at the first of them.
 * Discarding the rest would let dummy secrets displace a real one.
 */
export function limitSecretClaims(claims: RawFinding[]): RawFinding[] {
  const excessClaims = claims.slice(MAX_SINGLE_CLAIMS);
  const [firstExcessClaim] = excessClaims;
  if (!firstExcessClaim || excessClaims.length === 1) return claims;
  const listLines = new Set(
    excessClaims.map(({ location, title }) => `${JSON.stringify(location.path)}: ${title}`),
  );
  const combinedClaim: RawFinding = {
    ...firstExcessClaim,
    title: `The change commits ${formatCountWithNoun(excessClaims.length, "more possible secret")}`,
    claim:
      "A scan found more secrets than are reported one by one. This finding stands unless all of them are dummies.",
    evidence: `The values are masked. They are in these files:\n${formatCodeBlock(truncateText([...listLines].join("\n"), MAX_LIST_CHARACTERS))}`,
  };
  return [...claims.slice(0, MAX_SINGLE_CLAIMS), combinedClaim];
}
