/** `value` is the unparsed text after the colon, with its continuation lines. */
export type FrontMatterField = { value: string; line: number };

/** `fieldsByName` is keyed by lowercase name. `bodyLine` is the line number of the first line of `body`. */
export type FrontMatter = { fieldsByName: Map<string, FrontMatterField>; body: string; bodyLine: number };

const FIELD_PATTERN = /^["']?([A-Za-z][\w-]*)["']?[ \t]*:(.*)$/;

/**
 * Parses `text` by line and not as YAML: Cursor writes `globs: *.ts,*.tsx` and descriptions with colons, which YAML
 * rejects. Returns null if the block is not closed.
 */
export function parseFrontMatter(text: string): FrontMatter | null {
  const lines = text.split("\n");
  const isDelimiter = (line: string): boolean => /^---+$/.test(line.trim());
  const startIndex = lines.findIndex((line) => line.trim() !== "");
  const firstEntry = lines.slice(startIndex + 1).find((line) => !/^\s*(#|$)/.test(line)) ?? "";
  const fieldsByName = new Map<string, FrontMatterField>();
  if (
    !isDelimiter(lines[startIndex] ?? "") ||
    !(FIELD_PATTERN.test(firstEntry.trim()) || isDelimiter(firstEntry))
  )
    return { fieldsByName, body: text, bodyLine: 1 };

  const endIndex = lines.findIndex((line, index) => index > startIndex && isDelimiter(line));
  if (endIndex < 0) return null;
  const indentWidth = firstEntry.length - firstEntry.trimStart().length;
  let field: FrontMatterField | undefined;
  for (const [index, line] of lines.slice(startIndex + 1, endIndex).entries()) {
    const [, name, value = ""] = FIELD_PATTERN.exec(line.slice(indentWidth)) ?? [];
    if (name) {
      field = { value, line: startIndex + index + 2 };
      fieldsByName.set(name.toLowerCase(), field);
    } else if (field) field.value += `\n${line}`;
  }
  return { fieldsByName, body: lines.slice(endIndex + 1).join("\n"), bodyLine: endIndex + 2 };
}

export function parseScalar(field: FrontMatterField | undefined): string {
  return stripQuotes(stripSyntax(field?.value ?? "").replace(/\s+/g, " "));
}

/**
 * Parses `value` as a YAML block or flow sequence, or as comma-separated globs. Returns null for an unclosed bracket or
 * brace.
 */
export function parseGlobList(value: string): string[] | null {
  const text = stripQuotes(stripSyntax(value));
  const countCharacter = (character: string): number => text.split(character).length;
  if (countCharacter("[") > countCharacter("]") || countCharacter("{") > countCharacter("}")) return null;
  const listText = text.startsWith("[") && text.endsWith("]") ? text.slice(1, -1) : text;
  return splitOutsideBraces(listText.replace(/(?<=\.\w{1,8}) (?=\*)/g, ","))
    .map((item) => stripQuotes(item.trim().replace(/^-\s/, "")))
    .filter((glob) => !["", "-", "null", "~"].includes(glob));
}

/** Removes comments and the block scalar indicator from `value`. */
function stripSyntax(value: string): string {
  return value.replace(/(?<=\s)#.*/g, "").replace(/^\s*[|>][+-]?(?=\s|$)/, "");
}

function stripQuotes(value: string): string {
  return value
    .trim()
    .replace(/^["'`“‘]|["'`”’]$/g, "")
    .trim();
}

function splitOutsideBraces(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const character of text) {
    depth = Math.max(depth + Number(character === "{") - Number(character === "}"), 0);
    if (character === "\n" || (character === "," && depth === 0)) items.push("");
    else items[items.length - 1] += character;
  }
  return items;
}
