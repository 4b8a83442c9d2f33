import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { isNotebookPath, renderNotebook } from "./notebook.ts";

/** Decodes `bytes`, the content of the file at `path`, to text for review. Line numbers are preserved. */
export function decodeFile(path: string, bytes: Uint8Array): string {
  const text = legacyHookDecode(bytes);
  return isNotebookPath(path) ? renderNotebook(text) : text;
}

export function hasUtf16Bom(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith("utf-16") ?? false;
}

/** Whether `bytes` is valid in the encoding of its byte order mark, or in UTF-8 if it has none. */
export function isValidText(bytes: Uint8Array): boolean {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    // UTF-32 and some binary formats start with the same two bytes as UTF-16.
    return !(hasUtf16Bom(bytes) && text.includes("\0"));
  } catch {
    return false;
  }
}
