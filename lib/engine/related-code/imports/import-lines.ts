const IMPORT_STATEMENT_PATTERN =
  /^\s*(?:(?:pub |export )?(?:import|from|use|using|require\w*|include|load)\b|#\s*include|(?:\w+ )?"[\w./-]+"\s*$)/;
/** A separate pattern, because an anchored alternative prevents the regex engine from skipping characters. */
const MODULE_REFERENCE_PATTERN = /\b(?:from ["']|require\(|import\()/;
/** The first line of a list of imported names, in JavaScript, Rust or Python. */
const LIST_START_PATTERN =
  /^\s*(?:import [\w ,]*\{|export (?:type )?\{|(?:pub\S* )?use \S+\{|from \S+ import \()\s*$/;
const LIST_END_PATTERN = /^\s*(?:\}(?!,)|\))/;
const MAX_LINE_CHARACTERS = 400;

export function isImport(line: string): boolean {
  return (
    line.length < MAX_LINE_CHARACTERS &&
    (IMPORT_STATEMENT_PATTERN.test(line) || MODULE_REFERENCE_PATTERN.test(line))
  );
}

/** Returns the numbers of the `lines` that continue a multi-line import, which `isImport` cannot recognize alone. */
export function findImportListLines(lines: string[]): Set<number> {
  const lineNumbers = new Set<number>();
  let isInList = false;
  lines.forEach((line, index) => {
    if (isInList) lineNumbers.add(index + 1);
    isInList = isInList ? !LIST_END_PATTERN.test(line) : LIST_START_PATTERN.test(line);
  });
  return lineNumbers;
}
