import type { DiffLine, FileChange } from "#/lib/domain/diff/change.ts";
import { findSecrets } from "./find.ts";
import type { DetectedSecret } from "./secret.ts";

/** The reportable properties of a secret. Its value never leaves this module. */
export type AddedSecret = Omit<DetectedSecret, "range"> & { line: number; valueDescription: string };

type LocatedSecret = DetectedSecret & { line: DiffLine; value: string };

const PLACEHOLDER_PATTERN =
  /test|example|sample|dummy|fake|mock|change_?me|placeholder|your|xxxx|12345|abcde|0000/i;

/** Returns the secrets that the unmasked `file` adds. A moved or reformatted secret does not count. */
export async function findAddedSecrets(file: FileChange): Promise<AddedSecret[]> {
  const addedSecrets = (await findSecretsOnSide(file, "removed")).filter(({ line }) => line.kind === "added");
  if (addedSecrets.length === 0) return [];
  const oldValues = new Set((await findSecretsOnSide(file, "added")).map(({ value }) => value));
  return addedSecrets
    .filter(({ value }) => !oldValues.has(value))
    .map(({ kind, isRecognised, line, value }) => ({
      kind,
      isRecognised,
      line: line.newNumber ?? 0,
      valueDescription: describeSecretValue(value),
    }));
}

async function findSecretsOnSide(
  { hunks }: FileChange,
  excludedLineKind: DiffLine["kind"],
): Promise<LocatedSecret[]> {
  const locatedSecrets: LocatedSecret[] = [];
  for (const hunk of hunks) {
    const lines = hunk.lines.filter(({ kind }) => kind !== excludedLineKind);
    const text = lines.map((line) => line.text).join("\n");
    let [lineIndex, lineOffset] = [0, 0];
    for (const secret of await findSecrets(text)) {
      let line = lines[lineIndex];
      for (; line && lineOffset + line.text.length < secret.range[0]; line = lines[++lineIndex])
        lineOffset += line.text.length + 1;
      if (line) locatedSecrets.push({ ...secret, line, value: text.slice(...secret.range) });
    }
  }
  return locatedSecrets;
}

/** Describes `value` in enough detail to distinguish a placeholder from a real credential, but not to guess it. */
function describeSecretValue(value: string): string {
  const lengthDescription =
    value.length < 12
      ? "is under 12 characters long"
      : value.length < 24
        ? "has 12 to 23 characters"
        : "has 24 characters or more";
  const characterClassCount = [/[a-z]/, /[A-Z]/, /\d/].filter((pattern) => pattern.test(value)).length;
  const hasEnoughDistinctCharacters = new Set(value).size >= Math.min(value.length * 0.6, 12);
  const randomnessDescription =
    value.length >= 12 && characterClassCount >= 2 && hasEnoughDistinctCharacters && /\d\D+\d/.test(value)
      ? "looks random"
      : "does not look random";
  return `${lengthDescription}, ${randomnessDescription}, and holds ${PLACEHOLDER_PATTERN.test(value) ? "a" : "no"} word or run that is usual in dummy values`;
}
