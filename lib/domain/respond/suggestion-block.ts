const FENCE_PATTERN = /^( {0,3})(`{3,}|~{3,})(?![`~])(.*)$/;

/** Returns the content of the suggestion block in `comment`. Null unless there is exactly one. */
export function extractSuggestionBlock(comment: string): string | null {
  const suggestions: string[] = [];
  let openBlock: { indentPattern: RegExp; fence: string; infoString: string; text: string } | null = null;
  for (const line of comment.split(/\r?\n/)) {
    const [, indent = "", fence = "", infoString = ""] = FENCE_PATTERN.exec(line.trimEnd()) ?? [];
    if (!openBlock) {
      if (fence && !infoString.includes("`"))
        openBlock = {
          indentPattern: new RegExp(`^ {0,${indent.length}}`),
          fence,
          infoString: infoString.trim(),
          text: "",
        };
    } else if (fence.startsWith(openBlock.fence) && infoString === "") {
      if (openBlock.infoString === "suggestion") suggestions.push(openBlock.text);
      openBlock = null;
    } else openBlock.text += `${line.replace(openBlock.indentPattern, "")}\n`;
  }
  return suggestions.length === 1 ? (suggestions[0] ?? null) : null;
}
