import { hasWord, isDistinctive } from "#/lib/engine/related-code/words.ts";

/** Tests what the text of a batch of findings refers to. */
export type MentionMatcher = {
  /** Whether the text has `path`, or its last segments. */
  hasPath(path: string): boolean;
  /** Whether the text has `term` as code. A word that can be prose counts only in backticks. */
  hasTerm(term: string): boolean;
};

export function parseMentions(text: string): MentionMatcher {
  const codeSpans = text.match(/`[^`\n]+`/g)?.join("\n") ?? "";
  const tokens = new Set(text.split(/[\s`'",;:]+/).map((token) => token.replace(/^\(|[.)]+$/g, "")));
  return {
    hasPath: (path) =>
      path.split("/").some((_, index, segments) => tokens.has(segments.slice(index).join("/"))),
    hasTerm(term) {
      // A search text often has adjacent punctuation, as in `total(`.
      const trimmedTerm = term.match(/\w(?:.*\w)?/)?.[0] ?? term;
      return hasWord(isDistinctive(trimmedTerm) ? text : codeSpans, trimmedTerm);
    },
  };
}
