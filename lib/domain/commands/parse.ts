import { distance } from "fastest-levenshtein";
import { maskQuotesAndCode } from "./mask-quotes.ts";
import { isNegation } from "./negation.ts";
import { buildEmbeddedPattern, POLITE_SUFFIX_PATTERN, POLITE_WORD_PATTERN } from "./other-languages.ts";

export type CommentCommand =
  | { name: "review" | "full review" | "pause" | "resume" | "config" | "help" }
  | { name: "remember"; lesson: string }
  | { name: "fix"; findings: number[] } // In every command, `findings` holds finding numbers.
  | { name: "dismiss"; findings: number[]; reason: string }
  /** Other bots' name for a dismissal, for which the reason is optional. */
  | { name: "resolve"; findings: number[]; reason: string }
  /** A single word that is a misspelled command, or a command of another bot. */
  | { name: "unknown"; nearestName: string | null }
  /** Free text addressed to Tribunal. */
  | { name: "question" }
  /** Replaces the commands that exceed `MAX_REPEATABLE_COMMANDS`. */
  | { name: "overflow"; ignoredCount: number };

/** Limits the rows and replies that one comment can cause. Other commands are deduplicated, so they need no limit. */
export const MAX_REPEATABLE_COMMANDS = 30;

const POLITE_PREFIX_PATTERN = new RegExp(
  String.raw`^[\s\p{Cf},:;!*_–—，、：،-]*(?:(?:(?:please|pls|kindly|(?:can|could|would|will) you)\b|${POLITE_WORD_PATTERN})[\s,，、،]*)*`,
  "iu",
);
const FILLER_WORDS_PATTERN = String.raw`(?:[ \t,]+(?:please|pls|thanks|thank you|this|it|again|now|the|my|all|everything|latest|new|pr|pull request|changes?|commits?))*`;
const SENTENCE_END_PATTERN = String.raw`${POLITE_SUFFIX_PATTERN}[ \t\u3000*_]*(?:[\p{Terminal_Punctuation}(–—-](?!\w)|\p{Extended_Pictographic}|\n|$)`;
/** Distinguishes a command from an identifier such as `pause()` or `resume.ts`. */
const WORD_END_PATTERN = String.raw`(?![\p{Script=Latin}\p{M}\p{N}(]|[._/-][\p{Script=Latin}\p{N}])`;

/** `review` and `help` also start free-text requests, so they match only as a whole sentence. */
const COMMAND_PATTERNS: [
  Exclude<
    CommentCommand["name"],
    "dismiss" | "resolve" | "fix" | "remember" | "unknown" | "question" | "overflow"
  >,
  RegExp,
][] = [
  ["full review", /^(?:(?:do|run) a )?full[\s-]+review\b/i],
  ["review", new RegExp(`^(?:re-?)?review${FILLER_WORDS_PATTERN}${SENTENCE_END_PATTERN}`, "iu")],
  ["help", new RegExp(`^help${FILLER_WORDS_PATTERN}${SENTENCE_END_PATTERN}`, "iu")],
  ["config", new RegExp(`^config(?:uration)?${FILLER_WORDS_PATTERN}${SENTENCE_END_PATTERN}`, "iu")],
  ["pause", new RegExp(`^pause${WORD_END_PATTERN}(?! F-?\\d)`, "iu")],
  ["resume", new RegExp(`^(?:resume|unpause)${WORD_END_PATTERN}`, "iu")],
  // Embedded matches are limited to commands whose false positives are harmless, because the surrounding text can be a
  // negation.
  ["pause", buildEmbeddedPattern("pause")],
  ["full review", buildEmbeddedPattern(String.raw`full[\s-]review`)],
  ["review", buildEmbeddedPattern("(?:re-?)?review")],
];

const FINDING_ID_PATTERN = /[\s,:&，、]*(?:and\s+)?[`*[]*F[-‑–]?\d{1,6}\b[`*\]]*/.source;

/** Does not match "fix the loop" or "fix this: the loop", which are free text and not a command to fix all findings. */
const FIX_PATTERN = new RegExp(
  String.raw`^fix(?:((?:${FINDING_ID_PATTERN})+)|${FILLER_WORDS_PATTERN}${POLITE_SUFFIX_PATTERN}[ \t*_]*(?:[.!?。！](?!\w)|\p{Extended_Pictographic}|[\r\n]|$))`,
  "iu",
);

/** A `-` or `.` that starts a word, as in `-1`, `--force` or `.env`, belongs to the text after the separator. */
const SEPARATOR_PATTERN = /(?:[\s,:;–—，。、：]|(?<=\w)[.-]+|[.-]+(?=\s|$))*/.source;

const DISMISS_PATTERN = new RegExp(
  String.raw`^dismiss\b((?:${FINDING_ID_PATTERN})*)${SEPARATOR_PATTERN}([\s\S]*)`,
  "i",
);

/**
 * A reason needs a colon or a dash, because "resolve the conflict" and "resolve F-2 with a lock" request a code
 * change.
 */
const RESOLVE_PATTERN = new RegExp(
  String.raw`^resolve((?:${FINDING_ID_PATTERN})*)(?:[ \t,]+(?:please|pls|thanks|all|comments|threads|findings))*[ \t*_]*(?:[.!]?[ \t]*(?:[\r\n]|$)|(?::|[–—-]\s)([\s\S]*))`,
  "i",
);

const REMEMBER_PATTERN = new RegExp(
  String.raw`^remember${WORD_END_PATTERN}${SEPARATOR_PATTERN}(?:that\s+|this:\s*)?([\s\S]*)`,
  "iu",
);

/** `pause` is excluded, because a negation after it usually applies to something else: "pause, do not merge". */
const NEGATABLE_COMMAND_PATTERN = new RegExp(
  `^(?:resume|unpause|fix|(?<withFreeText>dismiss|resolve|remember))(?:${FINDING_ID_PATTERN})*(?<suffix>.*)`,
  "i",
);

const COMMAND_NAMES = ["review", "remember", "resume", "pause", "dismiss", "config", "help"];
const OTHER_BOTS_COMMANDS = ["merge", "approve", "reopen", "restore", "rebase", "retry", "stop"];

/** Returns the distinct commands in `comment`, in order. Quotes and code are ignored. */
export function parseCommands(comment: string, appSlug: string): CommentCommand[] {
  const mentionPattern = new RegExp(
    String.raw`(?<![\w/.@~:-])(?:@${appSlug}(?:\[bot\])?|/tribunal)(?![\w/-]|\.\w)`,
    "gi",
  );
  if (comment.search(mentionPattern) < 0) return [];
  const { text, maskedText } = maskQuotesAndCode(comment);
  const mentions = [...maskedText.matchAll(mentionPattern)];
  if (mentions[0]?.[0] === text.trim()) return [{ name: "help" }];

  const commands = mentions.map((mention, index): CommentCommand => {
    const [start, end] = [mention.index + mention[0].length, mentions[index + 1]?.index];
    const prefixLength = POLITE_PREFIX_PATTERN.exec(maskedText.slice(start, end))?.[0].length ?? 0;
    const commandText = maskedText.slice(start + prefixLength, end);
    const unmaskedText = text.slice(start + prefixLength, end);
    if (isNegatedCommand(unmaskedText)) return { name: "question" };
    if (DISMISS_PATTERN.test(commandText)) return parseDismissal(unmaskedText);
    const resolveMatch = /^resolve/i.test(commandText) && RESOLVE_PATTERN.exec(unmaskedText);
    if (resolveMatch)
      return {
        name: "resolve",
        findings: parseFindingNumbers(resolveMatch[1] ?? ""),
        reason: resolveMatch[2]?.trim() ?? "",
      };
    const lesson = REMEMBER_PATTERN.test(commandText)
      ? (REMEMBER_PATTERN.exec(unmaskedText)?.[1]?.trim() ?? "")
      : null;
    if (lesson !== null) return isQuestion(lesson) ? { name: "question" } : { name: "remember", lesson };
    const fixMatch = /^fix/i.test(commandText) && FIX_PATTERN.exec(unmaskedText);
    if (fixMatch) return { name: "fix", findings: parseFindingNumbers(fixMatch[1] ?? "") };
    const name = COMMAND_PATTERNS.find(([, pattern]) => pattern.test(commandText))?.[0];
    return name ? { name } : (parseUnknownCommand(commandText) ?? { name: "question" });
  });
  return limitCommands(commands);
}

/**
 * Filters `commands` to the first `MAX_REPEATABLE_COMMANDS` repeatable commands and the last occurrence of every other
 * command.
 */
function limitCommands(commands: CommentCommand[]): CommentCommand[] {
  const { repeatable: repeatableCommands = [], single: singleUseCommands = [] } = Object.groupBy(
    commands,
    (command) => ("findings" in command || "lesson" in command ? "repeatable" : "single"),
  );
  const lastCommandByName = new Map(singleUseCommands.map((command) => [command.name, command]));
  const retainedCommands = new Set([
    ...repeatableCommands.slice(0, MAX_REPEATABLE_COMMANDS),
    ...lastCommandByName.values(),
  ]);
  const ignoredCount = repeatableCommands.length - MAX_REPEATABLE_COMMANDS;
  const limitedCommands = commands.filter((command) => retainedCommands.has(command));
  return ignoredCount > 0 ? [...limitedCommands, { name: "overflow", ignoredCount }] : limitedCommands;
}

function isNegatedCommand(text: string): boolean {
  const { suffix = "", withFreeText } = NEGATABLE_COMMAND_PATTERN.exec(text)?.groups ?? {};
  return isNegation(suffix, withFreeText !== undefined);
}

/** Returns the validation error, or null if `reason` is a valid dismissal reason. */
export function validateDismissalReason(reason: string): "missing" | "question" | null {
  if (!/[\p{L}\p{N}]/u.test(reason)) return "missing";
  return isQuestion(reason) ? "question" : null;
}

function isQuestion(commandText: string): boolean {
  return /^[^.!。！\n]*[?？؟]\s*$/.test(commandText);
}

/** Detects a misspelled command in `commandText`, which is answered without a model call. */
function parseUnknownCommand(commandText: string): CommentCommand | null {
  const word = /^([a-z]{4,9})(?: F-?\d+)?[.!]?\s*$/i.exec(commandText)?.[1]?.toLowerCase() ?? "";
  const sortLetters = (text: string): string => [...text].sort().join("");
  const nearestName =
    COMMAND_NAMES.find((name) => distance(name, word) === 1 || sortLetters(name) === sortLetters(word)) ??
    null;
  return nearestName || OTHER_BOTS_COMMANDS.includes(word) ? { name: "unknown", nearestName } : null;
}

function parseDismissal(commandText: string): CommentCommand {
  const [, findingIdsText = "", reason = ""] = DISMISS_PATTERN.exec(commandText) ?? [];
  return { name: "dismiss", findings: parseFindingNumbers(findingIdsText), reason: reason.trim() };
}

function parseFindingNumbers(findingIdsText: string): number[] {
  return [...new Set(findingIdsText.match(/\d+/g)?.map(Number))];
}
