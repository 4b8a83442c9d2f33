import { memoizeByPath } from "./memoize.ts";

const COMMENT_PATTERN = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s|<!--)/;
const TEST_PATH_PATTERN =
  /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|e2e|testdata|fixtures)\/|(?:^|[/._-])(?:test|spec|mock)s?[._-][^/]*$|[a-z]Tests?[./]/;

/** `build` and `out` are not listed, because they often contain handwritten scripts. */
const BUNDLE_PATH_PATTERN =
  /(?:(?:^|\/)(?:dist|\.next|\.nuxt|\.output|\.svelte-kit|storybook-static)\/.*|[.-](?:bundle|umd))\.(?:[cm]?js|css|d\.[cm]?ts)$/;

/** Keywords and built-in names, which are too common to search for. */
const STOP_WORDS = new Set(
  `and any append assert async await bool boolean break byte case catch char class const continue def default defer
  delete describe double elif else end enum err error except expect export extends false final float for foreach from
  func function get impl import instanceof int interface isinstance join len length let log long make map match mut new
  nil not null number object package print private protected pub public push range require return self set sizeof static
  str string struct super switch test this throw true try type typeof undefined unsigned use using var void while with
  yield Array ArrayList Boolean Date Err Error Errorf Exception False Integer JSON List Map Math None Number Object Option
  Override Partial Promise Record Result Self Set Some Sprintf String Task True Vec forEach includes filter find some split trim toString toBe toEqual`.split(
    /\s+/,
  ),
);

export function isComment(line: string): boolean {
  return COMMENT_PATTERN.test(line);
}

export const isTest = memoizeByPath((path) => TEST_PATH_PATTERN.test(path));

export function createTestLinePredicate({
  path,
  lines,
}: {
  path: string;
  lines: string[];
}): (line: number) => boolean {
  // Rust's unit tests are a module at the end of the file that they test.
  const testModuleIndex = lines.findIndex(
    (text, index) => text === "#[cfg(test)]" && /^(?:pub\S* )?mod \w+ \{/.test(lines[index + 1] ?? ""),
  );
  return (line) => isTest(path) || (testModuleIndex >= 0 && line > testModuleIndex);
}

/** Whether `path` is a bundler's or compiler's output, which duplicates source code. */
export function isBundle(path: string): boolean {
  return BUNDLE_PATH_PATTERN.test(path);
}

export function isStopWord(name: string): boolean {
  return name.length < 3 || STOP_WORDS.has(name);
}

/** Whether `name` is a multi-word identifier, which is rarely ambiguous within one repository. */
export function isDistinctive(name: string): boolean {
  return name.length >= 6 && /[a-z\d][A-Z]|[A-Z]{2}[a-z]|[A-Za-z\d]_[A-Za-z\d]/.test(name);
}

export function isTypeName(name: string): boolean {
  return /^(?!Self$)_?[A-Z]\w*[a-z]/.test(name);
}

/** Converts `name` from camelCase to snake_case, or from snake_case to camelCase. */
export function toggleNamingCase(name: string): string {
  return name.includes("_")
    ? name.toLowerCase().replace(/_+(\w)/g, (_, letter: string) => letter.toUpperCase())
    : name.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase();
}

export function hasWord(text: string, word: string): boolean {
  return findWordIndex(text, word) >= 0;
}

/** Counts the lines of `text` that contain `word`, up to `maxCount`. */
export function countLinesWithWord(text: string, word: string, maxCount: number): number {
  let lineCount = 0;
  for (let index = findWordIndex(text, word); index >= 0 && lineCount < maxCount; lineCount++) {
    const lineEndIndex = text.indexOf("\n", index);
    index = lineEndIndex < 0 ? -1 : findWordIndex(text, word, lineEndIndex);
  }
  return lineCount;
}

export function listWordIndexes(text: string, word: string): number[] {
  const indexes: number[] = [];
  for (let index = findWordIndex(text, word); index >= 0; index = findWordIndex(text, word, index + 1))
    indexes.push(index);
  return indexes;
}

export function findWordIndex(text: string, word: string, startIndex = 0): number {
  for (
    let index = text.indexOf(word, startIndex);
    index >= 0 && word !== "";
    index = text.indexOf(word, index + 1)
  ) {
    if (!/\w/.test(text.charAt(index - 1) + text.charAt(index + word.length))) return index;
  }
  return -1;
}
