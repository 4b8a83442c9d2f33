import { findCredentials } from "./credentials.ts";
import { findSecretLiterals } from "./literals.ts";
import { findPrivateKeys } from "./private-keys.ts";
import type { DetectedSecret } from "./secret.ts";
import { findVendorTokens } from "./vendor-tokens.ts";

/** Returns the secrets in `text`, in source order. Overlapping secrets are merged under the most specific kind. */
export async function findSecrets(text: string): Promise<DetectedSecret[]> {
  const detectedSecrets = [...(await scanText(text)), ...(await scanBetweenNuls(text))];
  const mergedSecrets: DetectedSecret[] = [];
  for (const secret of detectedSecrets.toSorted((a, b) => a.range[0] - b.range[0])) {
    const previousSecret = mergedSecrets.at(-1);
    if (!previousSecret || secret.range[0] >= previousSecret.range[1]) mergedSecrets.push(secret);
    else {
      const range = [previousSecret.range[0], Math.max(previousSecret.range[1], secret.range[1])] as const;
      mergedSecrets[mergedSecrets.length - 1] = {
        ...(previousSecret.isRecognised ? previousSecret : secret),
        range,
      };
    }
  }
  return mergedSecrets;
}

async function scanText(text: string): Promise<DetectedSecret[]> {
  const normalizedText = replaceLineEscapes(text);
  return [
    ...(await findVendorTokens(normalizedText)),
    ...findCredentials(normalizedText),
    ...findPrivateKeys(normalizedText).map((range) => ({ kind: "a private key", isRecognised: true, range })),
    ...findSecretLiterals(normalizedText),
  ];
}

/** UTF-16 text has a NUL next to each ASCII character, which defeats every pattern but leaves the secret readable. */
async function scanBetweenNuls(text: string): Promise<DetectedSecret[]> {
  if (!text.includes("\0")) return [];
  const offsets = Array.from(text.matchAll(/[^\0]/g), ({ index }) => index);
  return (await scanText(text.replaceAll("\0", ""))).map(({ range: [start, end], ...secret }) => ({
    ...secret,
    range: [offsets[start] as number, (offsets[end - 1] as number) + 1],
  }));
}

/** In a string literal, the `n` of `\n` would match as the start of a following secret. Offsets are preserved. */
function replaceLineEscapes(text: string): string {
  return text.replaceAll("\\n", " \n").replace(/\\[rt]/g, "  ");
}
