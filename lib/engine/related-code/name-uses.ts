import { isImport } from "./imports/import-lines.ts";
import { isProse } from "./languages.ts";
import { sortByScore } from "./snippet-candidate.ts";
import type { PositionedLine, TouchedFile } from "./touched-file.ts";
import { USE_WEIGHTS } from "./weights.ts";
import {
  createTestLinePredicate,
  isComment,
  isDistinctive,
  isStopWord,
  isTest,
  isTypeName,
} from "./words.ts";

/** A name that lines of the diff reference. */
export type NameUse = {
  name: string;
  file: TouchedFile;
  /** The head line number of the use. */
  headLine: number;
  /** The text of the diff line that contains the use. */
  text: string;
  role: keyof typeof USE_WEIGHTS.byRole;
  /** Whether `name` is a member of a receiver other than `this` or `self`. */
  hasOtherReceiver: boolean;
  /** The identifier before the `.`, `->` or `::` that precedes `name`. */
  receiver: string | undefined;
  /** Whether the change removes most uses of `name`. */
  isDropped: boolean;
  /** The number of occurrences of `name` on the change's added lines, minus that on its removed lines. */
  netCount: number;
  /** Whether `name` is on no removed or context line of the file's diff, and `netCount` is positive. */
  isNew: boolean;
  lineKind: PositionedLine["kind"];
  score: number;
};

type LineOccurrence = Omit<NameUse, "isDropped" | "netCount" | "isNew">;

const MAX_LINE_CHARACTERS = 400;
const TOKEN_PATTERN =
  /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\s(?:\/\/|# ).*)|((?:\b(?:this|self))?(?:\.|->|::))?\b([A-Za-z_]\w*)((?:<[\w\s,.[\]]*>|[!?])?\()?/g;

/** Returns one use per name in each of `files`, highest score first. A name on many changed lines scores higher. */
export function findUses(files: TouchedFile[]): NameUse[] {
  const fileOccurrences = files.filter(({ source }) => !isProse(source.path)).map(listFileOccurrences);
  const occurrencesByName = Map.groupBy(fileOccurrences.flat(), ({ name }) => name);
  const nameUses = fileOccurrences.flatMap(groupByQualifiedName).flatMap((occurrences) => {
    const [nameUse] = sortByScore(occurrences);
    if (!nameUse || nameUse.lineKind === "context") return [];
    const { added: addedOccurrences = [], removed: removedOccurrences = [] } = Object.groupBy(
      occurrencesByName.get(nameUse.name) ?? [],
      ({ lineKind }) => lineKind,
    );
    const netCount = addedOccurrences.length - removedOccurrences.length;
    const frequencyFactor =
      1 + Math.log2(Math.max(Math.abs(netCount), 1)) * USE_WEIGHTS.frequencyBonusPerDoubling;
    return {
      ...nameUse,
      netCount,
      isNew: netCount > 0 && occurrences.every(({ lineKind }) => lineKind === "added"),
      isDropped: removedOccurrences.length > 2 * addedOccurrences.length,
      score: nameUse.score * Math.min(frequencyFactor, USE_WEIGHTS.maxFrequencyFactor),
    };
  });
  return sortByScore(nameUses);
}

function listFileOccurrences(file: TouchedFile): LineOccurrence[] {
  const isTestLine = createTestLinePredicate(file.source);
  return file.lines.flatMap((line) =>
    findLineUses(
      line,
      file,
      USE_WEIGHTS.byLineKind[line.kind] * (isTestLine(line.headLine) ? USE_WEIGHTS.testFile : 1),
    ),
  );
}

function groupByQualifiedName(occurrences: LineOccurrence[]): LineOccurrence[][] {
  return [
    ...Map.groupBy(occurrences, ({ name, receiver = "" }) =>
      isTypeName(receiver) ? `${receiver}.${name}` : name,
    ).values(),
  ];
}

/**
 * Whether `name` may be defined outside `file`. A non-distinctive name that is neither called nor imported is probably
 * local.
 */
export function isPossiblyExternal({ name, role, file }: NameUse): boolean {
  if (isStopWord(name)) return false;
  if (role === "variable") return isDistinctive(name) || file.source.importsWord(name);
  return isDistinctive(name) || role === "type" || (role === "call" && !isTest(file.source.path));
}

function findLineUses(
  { kind: lineKind, text, headLine }: PositionedLine,
  file: TouchedFile,
  weight: number,
): LineOccurrence[] {
  if (text.length > MAX_LINE_CHARACTERS || isComment(text) || isImport(text)) return [];
  const createOccurrence = (
    name: string,
    role: NameUse["role"],
    hasOtherReceiver: boolean,
    receiver?: string,
  ): LineOccurrence[] =>
    isStopWord(name) && !(role === "call" && isTypeName(receiver ?? ""))
      ? []
      : [
          {
            name,
            file,
            headLine,
            text,
            lineKind,
            role,
            hasOtherReceiver,
            receiver,
            score: weight * USE_WEIGHTS.byRole[role],
          },
        ];

  return [...text.matchAll(TOKEN_PATTERN)].flatMap(
    ({ 0: token, 1: quotedText, 2: accessOperator, 3: name = "", 4: callSuffix, index }) => {
      if (quotedText)
        return (quotedText.match(/\w+/g) ?? [])
          .filter(isDistinctive)
          .flatMap((word) => createOccurrence(word, "text", true));
      const role = callSuffix
        ? "call"
        : /^[A-Z]/.test(name)
          ? "type"
          : accessOperator
            ? "member"
            : "variable";
      const hasOtherReceiver = accessOperator !== undefined && !/^\w/.test(accessOperator);
      const receiver = hasOtherReceiver ? /\b(\w+)[?!]?$/.exec(text.slice(0, index))?.[1] : undefined;
      const isReceiver =
        (role === "member" || role === "variable") && text.startsWith(".", index + token.length);
      return createOccurrence(name, role, hasOtherReceiver, receiver).map((occurrence) =>
        isReceiver ? { ...occurrence, score: occurrence.score * USE_WEIGHTS.receiver } : occurrence,
      );
    },
  );
}
