import { GitError } from "./errors.ts";
import type { Git } from "./process.ts";
import { streamGrepHits } from "./search.ts";
import type { SearchHit } from "./snapshot.ts";
import type { GitSource, GitTarget } from "./source.ts";
import { buildWordPattern } from "./word-pattern.ts";

/** Search limits, which exclude very common words, very long lines and overly broad searches. */
const SEARCH_LIMITS = {
  maxHitsPerWord: 2_000,
  maxLineLength: 400,
  maxLineCount: 400_000,
  maxRedundantLineCount: 10_000,
  maxPassCount: 4,
};

/** `maxLineCount` and `maxRedundantLineCount` of `SEARCH_LIMITS` apply to each group of this many words. */
const WORDS_PER_LINE_LIMIT = 1_000;

/** Prose, data and vendored code. Git does not decompress excluded files. */
const NON_CODE_PATHSPECS = [
  ..."md mdx rst txt json jsonl lock sum snap map min.js min.css svg csv po png jpg jpeg gif webp mp4 pdf zip woff2 ttf wasm"
    .split(" ")
    .map((extension) => `*.${extension}`),
  ...["vendor", "node_modules", "third_party"].flatMap((directory) => [`${directory}/*`, `*/${directory}/*`]),
  "*-lock.yaml",
  // Recorded HTTP responses of tests, which can be most of a repository's bytes.
  "*cassettes/*.yaml",
  "*cassettes/*.yml",
].map((glob) => `:(exclude)${glob}`);

/**
 * Returns the lines of code that contain each of `words`, usually in one pass. Only words that match `\w+` are
 * searched.
 */
export async function findWords(
  gitSource: GitSource,
  targetRevision: GitTarget,
  words: string[],
): Promise<Map<string, SearchHit[]>> {
  const git = gitSource.git.withOptions({ env: { GIT_LITERAL_PATHSPECS: "0" } });
  const hitsByWord = new Map<string, SearchHit[]>();
  let remainingWords = [...new Set(words)].filter((word) => /^\w{1,120}$/.test(word));
  const wordGroupCount = Math.ceil(remainingWords.length / WORDS_PER_LINE_LIMIT);
  const maxLines = wordGroupCount * SEARCH_LIMITS.maxLineCount;

  // Common words can exhaust a pass before it reaches the rare ones, so the next pass omits them.
  for (let passNumber = 1; remainingWords.length > 0; passNumber++) {
    const maxRedundantLines =
      passNumber < SEARCH_LIMITS.maxPassCount
        ? wordGroupCount * SEARCH_LIMITS.maxRedundantLineCount
        : maxLines;
    const { passHitsByWord, isTruncated } = await runSearchPass(git, targetRevision, remainingWords, {
      maxLines,
      maxRedundantLines,
    });
    for (const [word, wordHits] of passHitsByWord) hitsByWord.set(word, wordHits);
    const rareWords = remainingWords.filter(
      (word) => passHitsByWord.get(word)?.length !== SEARCH_LIMITS.maxHitsPerWord,
    );
    if (
      !isTruncated ||
      passNumber === SEARCH_LIMITS.maxPassCount ||
      rareWords.length === remainingWords.length
    )
      break;
    remainingWords = rareWords;
  }
  return hitsByWord;
}

/** A line is redundant if each searched word in it already has `SEARCH_LIMITS.maxHitsPerWord` hits. */
type SearchPassLimits = { maxLines: number; maxRedundantLines: number };
type SearchPassResult = { passHitsByWord: Map<string, SearchHit[]>; isTruncated: boolean };

function runSearchPass(
  git: Git,
  targetRevision: GitTarget,
  words: string[],
  limits: SearchPassLimits,
): Promise<SearchPassResult> {
  const runGrep = (patternArguments: string[]): Promise<SearchPassResult> =>
    collectHits(
      words,
      limits,
      streamGrepHits(git, targetRevision, ["-I", ...patternArguments], ["--", ...NON_CODE_PATHSPECS]),
    );

  return runGrep(["--perl-regexp", "-e", buildWordPattern(words)]).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    // Some builds of git lack PCRE support.
    return runGrep(["--fixed-strings", "--word-regexp", ...words.flatMap((word) => ["-e", word])]);
  });
}

async function collectHits(
  words: string[],
  { maxLines, maxRedundantLines }: SearchPassLimits,
  batches: AsyncIterable<SearchHit[]>,
): Promise<SearchPassResult> {
  const passHitsByWord = new Map(words.map((word): [string, SearchHit[]] => [word, []]));
  let [lineCount, redundantLineCount] = [0, 0];
  for await (const batch of batches) {
    redundantLineCount += addHits(batch, passHitsByWord);
    lineCount += batch.length;
    if (redundantLineCount > maxRedundantLines || lineCount > maxLines)
      return { passHitsByWord, isTruncated: true };
  }
  return { passHitsByWord, isTruncated: false };
}

/** Adds each line of `batch` to the entries of its words in `hitsByWord`. Returns the number of redundant lines. */
function addHits(batch: SearchHit[], hitsByWord: Map<string, SearchHit[]>): number {
  let redundantLineCount = 0;
  for (const hit of batch) {
    if (hit.text.length > SEARCH_LIMITS.maxLineLength) continue;
    let [hasWord, isAdded] = [false, false];
    for (const word of hit.text.match(/\w+/g) ?? []) {
      const wordHits = hitsByWord.get(word);
      if (!wordHits) continue;
      hasWord = true;
      if (wordHits.length >= SEARCH_LIMITS.maxHitsPerWord || wordHits.at(-1) === hit) continue;
      wordHits.push(hit);
      isAdded = true;
    }
    redundantLineCount += Number(hasWord && !isAdded);
  }
  return redundantLineCount;
}
