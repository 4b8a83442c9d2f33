import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import { REVIEWERS } from "#/lib/domain/findings/finding.ts";
import type { RecordedCall } from "#/test/fakes/model/index.ts";
import type { NpmChange } from "#/test/support/npm-changes.ts";
import { type PromptDiffLine, parseModelRequest } from "#/test/support/parse-model-request.ts";

/** The added and removed lines of one hunk. */
export type PlainHunk = PromptDiffLine[];

/** Parses `git diff` output independently of Tribunal's parser, so that each verifies the other. */
export async function loadPlainHunks({ runGit, base, head }: NpmChange): Promise<PlainHunk[]> {
  const fileDiffs = (await runGit("diff", base, head)).split(/^diff --git /m).slice(1);
  return fileDiffs.flatMap((fileDiff) => {
    const [header = "", ...hunks] = fileDiff.split(/^@@ /m);
    const [, path = ""] = / b\/(.*)/.exec(header) ?? [];
    return hunks.map((hunk) => parseChangedLines(path, hunk));
  });
}

function parseChangedLines(path: string, hunk: string): PlainHunk {
  const [rangeHeader = "", ...lines] = hunk.split("\n");
  const [, baseStartLine, headStartLine] = /^-(\d+)\S* \+(\d+)/.exec(rangeHeader) ?? [];
  const nextLineNumberBySide = { base: Number(baseStartLine), head: Number(headStartLine) };
  return lines.flatMap((line) => {
    const side = ({ "-": "base", "+": "head" } as const)[line.charAt(0)];
    if (side)
      return { path, side, number: nextLineNumberBySide[side]++, text: line.slice(1), isChanged: true };
    if (line.startsWith(" ")) {
      nextLineNumberBySide.base++;
      nextLineNumberBySide.head++;
    }
    return [];
  });
}

/**
 * Returns the `hunks` with a line (path, number and text) that is missing from at least one reviewer's prompt in
 * `calls`.
 */
export function listMissedHunks(hunks: PlainHunk[], calls: RecordedCall[]): PlainHunk[] {
  const getLineKey = ({ path, side, number }: PromptDiffLine) => `${path}:${side}:${number}`;
  const requests = calls.map(({ request }) => parseModelRequest(request));
  const promptTextMaps = REVIEWERS.map((reviewer) => {
    const lines = requests.filter(({ role }) => role === reviewer).flatMap(({ lines }) => lines);
    return new Map(lines.filter(({ isChanged }) => isChanged).map((line) => [getLineKey(line), line.text]));
  });
  const isMissed = (line: PromptDiffLine) =>
    promptTextMaps.some(
      (promptTextsByLineKey) => !matchesMaskedText(promptTextsByLineKey.get(getLineKey(line)), line.text),
    );
  return hunks.filter((hunk) => listRequiredLines(hunk).some(isMissed));
}

/** Returns the lines of `hunk`, or only its added lines if the two sides differ only in whitespace. */
function listRequiredLines(hunk: PlainHunk): PlainHunk {
  const { base: baseLines = [], head: headLines = [] } = Object.groupBy(hunk, ({ side }) => side);
  const normalizeLines = (lines: PlainHunk) =>
    lines
      .map(({ text }) => text.replace(/[ \t]/g, ""))
      .toSorted()
      .join("\n");
  return normalizeLines(baseLines) === normalizeLines(headLines) && headLines.length > 0 ? headLines : hunk;
}

/** Returns whether `promptText` equals `text`, except for at most one masked secret. */
function matchesMaskedText(promptText: string | undefined, text: string): boolean {
  const [prefix = "", suffix] = promptText?.split(SECRET_MASK) ?? [];
  return suffix === undefined ? promptText === text : text.startsWith(prefix) && text.endsWith(suffix);
}
