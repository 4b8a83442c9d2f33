import { maskSecrets } from "./mask.ts";

/** Masks every string in `value`, a plain JSON value, and sanitises it for Postgres, which rejects NUL. */
export async function maskStrings<Value>(value: Value): Promise<Value> {
  if (typeof value === "string")
    return (await maskSecrets(value)).replaceAll("\0", "\uFFFD").toWellFormed() as Value;
  if (Array.isArray(value)) return Promise.all(value.map(maskStrings)) as Promise<Value>;
  if (typeof value !== "object" || value === null) return value;
  const entryPromises = Object.entries(value).map(async ([key, field]) => [key, await maskStrings(field)]);
  return Object.fromEntries(await Promise.all(entryPromises));
}
