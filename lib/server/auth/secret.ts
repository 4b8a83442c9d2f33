import { hash, randomBytes } from "node:crypto";

export function generateSecret(): string {
  return randomBytes(32).toString("hex");
}

/** `secret` is long and random, so a fast, unsalted hash is sufficient. */
export function hashSecret(secret: string): string {
  return hash("sha256", secret);
}
