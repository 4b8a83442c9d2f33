import type { OffsetRange } from "./secret.ts";

const MARKER_OR_BASE64_PATTERN =
  /-----(BEGIN|END) ([A-Z0-9 ]{1,40})-----|(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{32,}={0,2}/g;

// Two lines of a key can be separated by string quotes, and by a path, line number or diff marker.
const LINE_END_PATTERN = String.raw`[^\w\n]{0,16}?`;
const NEXT_LINE_PATTERN = String.raw`${LINE_END_PATTERN}(?:\n(?:${LINE_END_PATTERN}\n)?(?:.{0,200}?\d)??[^\w\n]{0,40}?)?`;
const SHORT_BASE64_PATTERN = String.raw`(?<![\w+/])(?!\d+[\s:-])([A-Za-z0-9+/]{2,70}={0,2})`;
const LAST_LINE_PATTERN = new RegExp(
  String.raw`${NEXT_LINE_PATTERN}${SHORT_BASE64_PATTERN}(?![\w+/=])${LINE_END_PATTERN}(?:\n|$|-----END)`,
  "dy",
);
const PRIVATE_END_PATTERN = new RegExp(`${NEXT_LINE_PATTERN}-----END [A-Z0-9 ]{0,20}PRIVATE KEY`, "y");

/** PEM wraps at 64 characters and OpenSSH at 70. */
const LINE_WIDTHS = [64, 70];
/** The first bytes of an RSA private key, as PKCS #1 or PKCS #8. */
const RSA_PRIVATE_KEY_PATTERN = /^MII...IBA(?:AK|DAN)/;

/** The maximum character distance between a marker and its lines. The larger `private` value favours masking. */
const MAX_MARKER_DISTANCE_CHARACTERS = { private: 200, public: 24 };

/**
 * Finds only the base64 lines of private keys in `text`, so code between two markers stays visible. A line with no
 * nearby marker is identified by its width and randomness.
 */
export function findPrivateKeys(text: string): OffsetRange[] {
  const ranges: OffsetRange[] = [];
  let keyType: keyof typeof MAX_MARKER_DISTANCE_CHARACTERS | undefined;
  let previousEnd = 0;

  for (const { 0: matchedText, 1: boundary, 2: pemLabel, index } of text.matchAll(MARKER_OR_BASE64_PATTERN)) {
    const end = index + matchedText.length;
    if (keyType && index - previousEnd > MAX_MARKER_DISTANCE_CHARACTERS[keyType]) keyType = undefined;
    previousEnd = end;
    if (pemLabel) {
      keyType = boundary === "END" ? undefined : pemLabel.includes("PRIVATE KEY") ? "private" : "public";
      continue;
    }

    const line = stripDiffSign(matchedText);
    if (keyType === "public" || !isLikelyRandom(line)) continue;
    const isHashOrId = text.endsWith("sha384-", index) || text[end] === "_";
    const hasKeyWidth = LINE_WIDTHS.includes(line.length) && !isHashOrId;
    if (
      keyType === "private" ||
      hasKeyWidth ||
      isUnwrappedKey(line) ||
      matchAtIndex(PRIVATE_END_PATTERN, text, end)
    ) {
      ranges.push([end - line.length, end], ...findLastKeyLine(text, end));
    }
  }
  return ranges;
}

function findLastKeyLine(text: string, offset: number): OffsetRange[] {
  const range = matchAtIndex(LAST_LINE_PATTERN, text, offset)?.indices?.[1];
  if (!range) return [];
  const line = stripDiffSign(text.slice(...range));
  const [, end] = range;
  const isBase64 = line.endsWith("=") || (line.length >= 16 && isLikelyRandom(line));
  const isKeyLine = line.length % 2 === 0 && (isBase64 || matchAtIndex(PRIVATE_END_PATTERN, text, end));
  return isKeyLine ? [[end - line.length, end]] : [];
}

/** Detects a single-line key without markers, or a base64-encoded PEM, as in a Kubernetes secret. */
function isUnwrappedKey(base64: string): boolean {
  const decodedStart = Buffer.from(base64.slice(0, 64), "base64").toString();
  return RSA_PRIVATE_KEY_PATTERN.test(base64) || /^-----BEGIN .*PRIVATE KEY/.test(decodedStart);
}

/** Distinguishes encoded bytes from hex digests, long names, paths and the base64 alphabet itself. */
function isLikelyRandom(base64Text: string): boolean {
  const sample = base64Text.slice(0, 256);
  const computeMatchRatio = (pattern: RegExp): number =>
    1 - sample.replace(pattern, "").length / sample.length;
  return (
    computeMatchRatio(/[A-Z]/g) > 0.12 &&
    computeMatchRatio(/[a-z]/g) > 0.05 &&
    computeMatchRatio(/[a-z]{3,}/g) < 0.55 &&
    !/^[\da-f]+$|abcdefgh/i.test(sample)
  );
}

/** Lines of base64 have an even length, so a leading plus sign at an odd length is a diff marker. */
function stripDiffSign(base64Text: string): string {
  return base64Text.startsWith("+") && base64Text.length % 2 === 1 ? base64Text.slice(1) : base64Text;
}

function matchAtIndex(stickyPattern: RegExp, text: string, index: number): RegExpExecArray | null {
  stickyPattern.lastIndex = index;
  return stickyPattern.exec(text);
}
