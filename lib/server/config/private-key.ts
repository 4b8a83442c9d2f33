import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import * as z from "zod";
import { normalizePrivateKey } from "#/lib/adapters/github/private-key.ts";

/** Accepts PEM text, its base64 encoding or a file path, optionally quoted. Outputs PKCS #8. */
export const privateKeySchema = z.string().transform((value, context) => {
  const key = normalizePrivateKey(readPem(value.replace(/^(["'])(.*)\1$/s, "$2")));
  if (key) return key;
  context.addIssue(
    "must be the App's private key: the .pem file's full content, its base64 encoding, or a readable path",
  );
  return z.NEVER;
});

function readPem(keyOrPath: string): string {
  if (keyOrPath.includes("-----BEGIN")) return keyOrPath;
  try {
    return readFileSync(keyOrPath.replace(/^~(?=\/)/, homedir), "utf8");
  } catch {
    return Buffer.from(keyOrPath, "base64").toString();
  }
}
