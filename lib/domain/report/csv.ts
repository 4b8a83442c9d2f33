export type CsvCell = string | number | null;

/**
 * The start of a formula, including the full-width characters. A spreadsheet whose separator is a semicolon or a tab
 * ignores the quotes of a comma-separated file, so a cell can also start after those characters or a line break.
 */
const FORMULA_START_PATTERN = /(^|[;\t\r\n])(?=(?:[^\S\t\r\n]|")*[=+\-@＝＋－＠])/g;

/** Formats `cells` as one RFC 4180 record. An apostrophe is inserted wherever a spreadsheet could read a formula. */
export function formatCsvRow(cells: CsvCell[]): string {
  return `${cells.map(formatCsvCell).join(",")}\r\n`;
}

function formatCsvCell(cell: CsvCell): string {
  const text = String(cell ?? "").replace(FORMULA_START_PATTERN, "$1'");
  return /[",;\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
