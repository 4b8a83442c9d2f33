import type { DetectedSecret } from "./secret.ts";

const NAME_PATTERN = "(?<name>pass(?:word|wd|phrase)|secret(?:[_-]?key)?|api[_-]?key|token)";
const TYPE_PATTERN = String.raw`(?::[ ]?&?[\w?]{1,12}| string)`;
/**
 * The pattern excludes spaces, brackets and backslashes: a masked value is hidden from review, so it must not be able
 * to contain code.
 */
const VALUE_PATTERN = String.raw`(?<value>[\w!@#$%^&*+=?~./-]{6,128})`;

const QUOTED_ASSIGNMENT_PATTERN = new RegExp(
  String.raw`${NAME_PATTERN}(?:["']\]?|${TYPE_PATTERN})?[ \t]{0,40}(?<sign>:=|=>|=|:)[ \t]{0,4}(?<quote>["'\x60])${VALUE_PATTERN}\k<quote>`,
  "dgi",
);

/** Matches assignments in `.env`, properties and Compose files. Elsewhere, an unquoted value is a variable. */
const UNQUOTED_ASSIGNMENT_PATTERN = new RegExp(
  String.raw`${NAME_PATTERN}(?<sign>=|: )${VALUE_PATTERN}(?=[ \t]{0,8}$| {1,8}#)`,
  "dgim",
);
const SETTING_PREFIX_PATTERN = /(?:^[\w.-]{0,80}=|[A-Z]{5}(?:_KEY)?(?:=|: )|API_KEY(?:=|: ))$/;

const NON_SECRET_PATTERNS = [
  /^[./#^~@-]/, // A path, selector, pattern, flag or reference.
  /^(?:\$[A-Za-z_]\w*|%\w+%|[*x.]+)$/i,
  /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/, // The name of an environment variable.
  /^[A-Za-z_]\w*(?:\.[A-Za-z_][A-Za-z_]*\d?)+$/, // A property, a message key or a file.
];
const LABEL_PATTERN = /pass|pwd|^(?:required|optional|string|hidden|unknown|redacted|undefined)$/i;

/** Finds the values in `text` that are identified as secrets only by their name, as in `password = "…"`. */
export function findSecretLiterals(text: string): DetectedSecret[] {
  const unquotedMatches = [...text.matchAll(UNQUOTED_ASSIGNMENT_PATTERN)].filter(({ index, groups = {} }) => {
    const linePrefix = text
      .slice(Math.max(index - 81, 0), index)
      .split("\n")
      .at(-1);
    return SETTING_PREFIX_PATTERN.test(`${linePrefix}${groups.name}${groups.sign}`);
  });
  return [...text.matchAll(QUOTED_ASSIGNMENT_PATTERN), ...unquotedMatches].flatMap(
    ({ groups = {}, indices }) => {
      const { name = "", sign, quote, value = "" } = groups;
      const range = indices?.groups?.value;
      if (!range || NON_SECRET_PATTERNS.some((pattern) => pattern.test(value))) return [];
      const isPassword = /^pass/i.test(name);
      const hasDigitOrSymbol = /[\d!@#$%^&*+]/.test(value);
      // After a colon, a plain word is most often a label, a rule or a translation.
      const isSecret = isPassword
        ? hasDigitOrSymbol ||
          (quote !== undefined && sign !== ":" && sign !== "=>" && !LABEL_PATTERN.test(value))
        : hasDigitOrSymbol && value.length >= (/token/i.test(name) ? 16 : 8);
      return isSecret
        ? [{ kind: isPassword ? "a password" : "a key or token", isRecognised: false, range }]
        : [];
    },
  );
}
