import { type AddedSecret, findAddedSecrets } from "#/lib/adapters/secret-scanning/added-secrets.ts";
import { maskFileChanges } from "#/lib/adapters/secret-scanning/mask-change.ts";
import { type FileChange, isDependencyList } from "#/lib/domain/diff/change.ts";
import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import type { RawFinding } from "#/lib/domain/findings/finding.ts";
import { DEFAULT_SEVERITY_BY_CATEGORY } from "#/lib/domain/findings/severity.ts";
import { formatCodeSpan as asCode, formatCodeBlock } from "#/lib/domain/markdown/markdown.ts";
import type { PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import { truncateText } from "./data-block.ts";
import { limitSecretClaims } from "./limit-secret-claims.ts";
import { type LoadedChange, type MaskedRepository, readLines } from "./masked-repository.ts";
import type { IncrementalDiff } from "./render-parts.ts";

type SecretClaim = { claim: RawFinding; isRecognised: boolean };

const EVIDENCE_LIMITS = {
  annotationCount: 10,
  excerptLineCount: 3,
  lineCharacters: 200,
  messageCharacters: 600,
};
const TEST_PATH_PATTERN = /(?:^|[/._-])(?:tests?|specs?|e2e|fixtures?|mocks?|testdata)[/._-]|Tests?\.\w+$/;

/**
 * Converts tool results to claims for the critic and the judge. Their text has no line number, so a claim from an
 * earlier iteration is still deduplicated after its line moves.
 */
export async function collectToolEvidence(
  change: LoadedChange,
  incrementalDiff: IncrementalDiff,
  checks: PullMetadata["checks"],
  previousEvidence: RawFinding[],
): Promise<RawFinding[]> {
  const hasNewCode = incrementalDiff.files.length + incrementalDiff.revertedFiles.length > 0;
  const secretClaims = [
    ...(await findSecretClaims(change, incrementalDiff)),
    ...(await findUnreadSecretClaims(change)),
  ]
    .toSorted((a, b) => Number(b.isRecognised) - Number(a.isRecognised))
    .map(({ claim }) => claim);
  const getDedupeKey = ({ raisedBy, location, title, claim, evidence }: RawFinding): string =>
    JSON.stringify([location.path, title, raisedBy === "ci" ? getCheckMessage(claim, evidence) : evidence]);
  const visitedKeys = new Set(previousEvidence.map(getDedupeKey));
  const isNewClaim = (claim: RawFinding): boolean =>
    !visitedKeys.has(getDedupeKey(claim)) && Boolean(visitedKeys.add(getDedupeKey(claim)));
  return [
    ...limitSecretClaims(secretClaims).filter(isNewClaim),
    ...(await buildAnnotationClaims(change.maskedRepository, hasNewCode ? checks : []))
      .filter(isNewClaim)
      .slice(0, EVIDENCE_LIMITS.annotationCount),
  ];
}

/** Returns the check's message with duplicate lines removed, because release 0.1 repeated `claim` in `evidence`. */
function getCheckMessage(claim: string, evidence: string): string {
  const outputLines = evidence.split("\n").slice(2, -1);
  return [...new Set([claim, ...outputLines])].join("\n");
}

/** Returns one claim for each kind of secret in each readable file. */
async function findSecretClaims(
  { unmaskedFiles }: LoadedChange,
  { files, newLines }: IncrementalDiff,
): Promise<SecretClaim[]> {
  const secretClaims: SecretClaim[] = [];
  for (const maskedFile of files.filter((file) => !isDependencyList(file))) {
    const { path } = maskedFile;
    const maskedAdditions = indexMaskedAdditions(maskedFile);
    const file = maskedAdditions.size > 0 && unmaskedFiles.find((unmaskedFile) => unmaskedFile.path === path);
    if (!file) continue;
    const isNewMaskedLine = (line: number): boolean =>
      maskedAdditions.has(line) &&
      (newLines?.some((range) => range.path === path && range.start <= line && line <= range.end) ?? true);
    const secrets = (await findReportableSecrets(file)).filter(({ line }) => isNewMaskedLine(line));
    for (const firstSecret of new Map(secrets.toReversed().map((secret) => [secret.kind, secret])).values()) {
      const lines = new Set(
        secrets
          .filter(({ kind }) => kind === firstSecret.kind)
          .map(({ line }) => maskedAdditions.get(line) ?? ""),
      );
      secretClaims.push({
        claim: buildSecretClaim(path, firstSecret, [...lines]),
        isRecognised: firstSecret.isRecognised,
      });
    }
  }
  return secretClaims;
}

/**
 * The lines of unread files and lock files have no coverage, so each iteration scans all that are added. Each secret
 * is a separate claim, so that a new one is not merged into a finding that was already ruled on.
 */
async function findUnreadSecretClaims({
  unreadFiles,
  summarizedFiles,
}: LoadedChange): Promise<SecretClaim[]> {
  const secretClaims: SecretClaim[] = [];
  for (const file of [...unreadFiles.map(({ file }) => file), ...summarizedFiles]) {
    const secrets = await findReportableSecrets(file);
    if (secrets.length === 0) continue;
    const [maskedFile] = await maskFileChanges([file]);
    const maskedLines = maskedFile && indexMaskedAdditions(maskedFile);
    for (const secret of secrets) {
      const claim = buildSecretClaim(file.path, secret, [maskedLines?.get(secret.line) ?? SECRET_MASK]);
      secretClaims.push({ claim, isRecognised: secret.isRecognised });
    }
  }
  return secretClaims;
}

/**
 * Returns the secrets that `file` adds. Tests contain many dummy passwords, so in a test path only secrets of a known
 * format are returned.
 */
async function findReportableSecrets(file: FileChange): Promise<AddedSecret[]> {
  return (await findAddedSecrets(file)).filter(
    ({ isRecognised }) => isRecognised || !TEST_PATH_PATTERN.test(file.path),
  );
}

function indexMaskedAdditions({ hunks }: FileChange): Map<number | null, string> {
  const lines = hunks
    .flatMap((hunk) => hunk.lines)
    .filter(({ kind, text }) => kind === "added" && text.includes(SECRET_MASK));
  return new Map(lines.map(({ newNumber, text }) => [newNumber, text.trim()]));
}

function buildSecretClaim(
  path: string,
  { kind, isRecognised, line, valueDescription }: AddedSecret,
  lines: string[],
): RawFinding {
  const excerptLines = lines
    .slice(0, EVIDENCE_LIMITS.excerptLineCount)
    .map((text) => truncateText(text, EVIDENCE_LIMITS.lineCharacters));
  const truncationNote = lines.length > excerptLines.length ? " More lines of this file hold one." : "";
  return {
    raisedBy: "secretlint",
    location: { path, side: "head", start: line, end: line },
    category: "security_vulnerability",
    severity: DEFAULT_SEVERITY_BY_CATEGORY.security_vulnerability,
    title: `The change commits ${kind}`,
    claim: `This line holds what looks like ${kind}. Anyone who can read the repository or its history can use it.`,
    evidence: `A scan knew it by ${isRecognised ? "its format" : "where it stands"}. The value is masked here. It ${valueDescription}.${truncationNote}\n${formatCodeBlock(excerptLines.join("\n"))}`,
    assumptions: "The value is real, and not a dummy.",
    fix: "Revoke it, since deleting the line leaves it in the history. Read the new one from the environment or a secret store.",
    suggestion: null,
  };
}

/**
 * Annotations in changed files are sorted first. An annotation without a valid head line number, such as a job's exit
 * code, is omitted.
 */
async function buildAnnotationClaims(
  maskedRepository: MaskedRepository,
  checks: PullMetadata["checks"],
): Promise<RawFinding[]> {
  const isChangedPath = (path: string): boolean => maskedRepository.change.some((file) => file.path === path);
  const annotations = checks
    .flatMap(({ name, annotations = [] }) => annotations.map((annotation) => ({ ...annotation, name })))
    .toSorted((a, b) => Number(isChangedPath(b.path)) - Number(isChangedPath(a.path)));
  const headPaths = new Set(annotations.length > 0 ? await maskedRepository.head.listFiles() : []);

  const claims: RawFinding[] = [];
  const annotationKeys = new Set<string>();
  for (const { name, path, line, message } of annotations) {
    const lineCount = (headPaths.has(path) && (await readLines(maskedRepository, "head", path))?.length) || 0;
    // Each job of a matrix reports the same error.
    const annotationKey = JSON.stringify([path, message]);
    if (line < 1 || line > lineCount || annotationKeys.has(annotationKey)) continue;
    annotationKeys.add(annotationKey);
    const [firstLine = "", ...otherLines] = message.trim().split("\n");
    // The first line becomes the claim, unless it exceeds `EVIDENCE_LIMITS.lineCharacters`.
    const isFirstLineClaim = firstLine.length <= EVIDENCE_LIMITS.lineCharacters;
    const output = (isFirstLineClaim ? otherLines.join("\n") : message).trimEnd();
    claims.push({
      raisedBy: "ci",
      location: { path, side: "head", start: line, end: line },
      category: "logic_error",
      severity: DEFAULT_SEVERITY_BY_CATEGORY.logic_error,
      title: `The check ${asCode(name.slice(0, 80).toWellFormed())} fails here`,
      claim: isFirstLineClaim ? firstLine : "The check reports an error on this line.",
      evidence:
        output &&
        `The check reports:\n${formatCodeBlock(truncateText(output, EVIDENCE_LIMITS.messageCharacters))}`,
      assumptions: "This change causes the failure.",
      fix: "Fix what the check reports.",
      suggestion: null,
    });
  }
  return claims;
}
