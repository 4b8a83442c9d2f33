import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import { findSecrets } from "./find.ts";

/** Replaces each secret in `text` with `SECRET_MASK`, and preserves line breaks and all other text. */
export async function maskSecrets(text: string): Promise<string> {
  let maskedText = "";
  let offset = 0;
  for (const { range } of await findSecrets(text)) {
    maskedText += text.slice(offset, range[0]) + SECRET_MASK;
    offset = range[1];
  }
  return maskedText + text.slice(offset);
}
