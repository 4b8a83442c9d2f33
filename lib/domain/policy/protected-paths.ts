import { POLICY_FILE } from "./file-name.ts";
import { createPathMatcher } from "./globs.ts";
import { groupByLayer } from "./rule-lists.ts";
import type { Policy } from "./schema.ts";

/** A change to these paths can run code with the repository's secrets, or weaken the review policy. */
const ALWAYS_PROTECTED_GLOBS = ["/.github/workflows", `/${POLICY_FILE}`];

/**
 * Returns a predicate for the paths that Tribunal neither edits nor merges without a user's approval. Matching is
 * case-insensitive. Each layer's globs also match separately, so a `!glob` excludes only from its own layer and from
 * the defaults.
 */
export function createProtectedPathMatcher({
  protected_paths,
  rule_layers,
}: Policy): (path: string) => boolean {
  const globs = protected_paths.map((glob) => glob.toLowerCase());
  const globsByLayer = groupByLayer(globs, rule_layers?.protected_paths);
  globsByLayer.delete("default");
  const matchers = [ALWAYS_PROTECTED_GLOBS, globs, ...globsByLayer.values()].map(createPathMatcher);
  return (path) => matchers.some((matchesPath) => matchesPath(path.toLowerCase()));
}
