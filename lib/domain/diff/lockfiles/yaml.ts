import { FAILSAFE_SCHEMA, loadAll } from "js-yaml";
import { type LockFields, requireRecord } from "./entry.ts";

/**
 * Parses `text` with `js-yaml`, as pnpm and Yarn do, because it is several times faster than `yaml` on large files.
 * Scalars stay strings, so that version `1.10` is not read as 1.1. No package manager writes aliases, which expand
 * exponentially.
 */
export function parseYamlDocuments(text: string): LockFields[] {
  return loadAll(text, { schema: FAILSAFE_SCHEMA, maxAliases: 0 }).map(requireRecord);
}
