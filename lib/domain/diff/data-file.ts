import { countDiffCharacters, type FileChange } from "./change.ts";

/** The maximum diff size of a data file, about 60,000 tokens. */
const MAX_DATA_DIFF_CHARACTERS = 250_000;

const DATA_FILE_PATTERN = /\.(?:csv|geojson|har|json|jsonl|ndjson|snap|svg|tsv|xml)$/i;

/** Build tools execute the contents of these files, so they are reviewed regardless of size. */
const CONFIGURATION_FILE_PATTERN =
  /(?:^|\/)(?:\.[^/]+|package\.json|composer\.json|deno\.json|pom\.xml|build\.xml|[^/]*config[^/]*)$|(?:^|\/)\.(?:github|vscode|devcontainer)\//i;

/** Whether `file` is a data file, such as a schema snapshot, whose diff exceeds `MAX_DATA_DIFF_CHARACTERS`. */
export function isLargeDataChange({ path, oldPath, hunks }: FileChange): boolean {
  if (
    ![path, oldPath].every((name) => DATA_FILE_PATTERN.test(name) && !CONFIGURATION_FILE_PATTERN.test(name))
  )
    return false;
  return countDiffCharacters(hunks) > MAX_DATA_DIFF_CHARACTERS;
}
