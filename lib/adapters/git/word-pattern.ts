/** PCRE rejects a pattern that compiles to more than 64 KB, and a character takes up to four bytes. */
const MAX_PATTERN_CHARACTERS = 15_000;

/** Replaces the end of a truncated word. */
const WILDCARD = "*";

/**
 * Returns a pattern that matches each of `words` as a whole word. If an exact pattern would be too long, it uses only
 * their prefixes, and so matches other words too.
 */
export function buildWordPattern(words: string[]): string {
  let maxPrefixLength = words.reduce((length, word) => Math.max(length, word.length), 0);
  for (;;) {
    const prefixes = words.map((word) =>
      word.length > maxPrefixLength ? word.slice(0, maxPrefixLength) + WILDCARD : word,
    );
    const triePattern = buildTriePattern([...new Set(prefixes)]);
    if (triePattern.length <= MAX_PATTERN_CHARACTERS)
      return String.raw`\b${triePattern.replaceAll(WILDCARD, "\\w+")}\b`;
    maxPrefixLength = Math.floor(maxPrefixLength * 0.6);
  }
}

/** Builds a trie of `words` as a pattern, so that hundreds of words take about as long to search as one. */
function buildTriePattern(words: string[]): string {
  if (words.length === 1) return words.join("");
  const branches = [...Map.groupBy(words, (word) => word.charAt(0))].map(
    ([firstCharacter, branchWords]) =>
      firstCharacter + buildTriePattern(branchWords.map((word) => word.slice(1))),
  );
  return branches.length === 1 ? branches.join("") : `(?:${branches.join("|")})`;
}
