const JSON_STRING_PATTERN = String.raw`"[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f]*)*"`;
const BASE64_STRING_PATTERN = String.raw`"[A-Za-z\d+/=]*(?:\\n[A-Za-z\d+/=]*)*"`;

/** The notebook format stores a value as one string, or as an array of strings. */
const buildValuePattern = (stringPattern: string): string =>
  String.raw`(?:${stringPattern}|\[\s*${stringPattern}(?:,\s*${stringPattern})*\s*\])`;

const IMAGE_PATTERN = new RegExp(
  `"(?:image/(?:png|jpeg|gif|webp|bmp)|application/pdf)": ?${buildValuePattern(BASE64_STRING_PATTERN)}` +
    String.raw`|"image/svg\+xml": ?${buildValuePattern(JSON_STRING_PATTERN)}`,
  "g",
);
const ARRAY_ELEMENT_LINE_PATTERN = new RegExp(String.raw`^\s*(${JSON_STRING_PATTERN})(,?)\r?$`);
/** The second alternative consumes an invalid string, so that the quotes inside it do not each start a new match. */
const STRING_OR_REMAINDER_PATTERN = new RegExp(`(${JSON_STRING_PATTERN})|".*`, "gs");

export function isNotebookPath(path: string): boolean {
  return path.toLowerCase().endsWith(".ipynb");
}

/**
 * Removes the image data from `json`, a Jupyter notebook, and unescapes its strings, so that cells are read, masked and
 * scanned as source code. It works on tokens, because `JSON.parse` would lose line numbers and reject a merge conflict.
 */
export function renderNotebook(json: string): string {
  return json.replace(IMAGE_PATTERN, omitImage).split("\n").map(unescapeLine).join("\n");
}

function omitImage(property: string): string {
  return `${property.slice(0, property.indexOf(":"))}: [image not shown]${property.replace(/[^\n]+/g, "")}`;
}

function unescapeLine(line: string): string {
  const [, element, comma] = ARRAY_ELEMENT_LINE_PATTERN.exec(line) ?? [];
  if (element) {
    const [text = "", ...otherLines]: string[] = JSON.parse(element).split("\n");
    // Jupyter joins an element without a final line feed to the next one, so such an element keeps its quotes.
    if (otherLines.length === 0 ? !comma : otherLines.length === 1 && otherLines[0] === "") return text;
  }
  return line.replace(STRING_OR_REMAINDER_PATTERN, (match, token?: string) =>
    token ? `"${JSON.parse(token).replaceAll("\n", "␊")}"` : match,
  );
}
