/**
 * Detects syntax errors in `yamlText` caused by pasting from a chat or a web page, for which the parser's message is
 * misleading.
 */
export function findPasteError(yamlText: string): { offset: number; message: string } | null {
  const fenceOffset = yamlText.search(/^\uFEFF?```/m);
  if (fenceOffset >= 0)
    return { offset: fenceOffset, message: "the file contains a Markdown fence; remove the ``` lines" };
  const spaceOffset = yamlText.search(/^ *[\w-]+:\u00A0/m);
  return spaceOffset >= 0
    ? { offset: spaceOffset, message: "a no-break space follows the colon; replace it with a regular space" }
    : null;
}
