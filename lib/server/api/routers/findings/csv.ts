import { type CsvCell, formatCsvRow } from "#/lib/domain/report/csv.ts";
import { getBasisId } from "#/lib/domain/rules/basis.ts";
import type { FindingSummary } from "./view.ts";

type PageLoader = (cursor?: string) => Promise<{ items: FindingSummary[]; nextCursor: string | null }>;

const CELL_GETTER_BY_COLUMN: Record<string, (finding: FindingSummary) => CsvCell> = {
  raised_at: ({ raisedAt }) => raisedAt,
  repository: ({ repository }) => `${repository.owner}/${repository.name}`,
  pull_number: ({ pull }) => pull.number,
  pull_title: ({ pull }) => pull.title,
  pull_state: ({ pull }) => pull.state,
  author: ({ pull }) => pull.author,
  finding_number: ({ number }) => number,
  severity: ({ severity }) => severity,
  status: ({ status }) => status,
  outcome: ({ outcome }) => outcome,
  category: ({ category }) => category,
  reviewers: ({ reviewers }) => reviewers.join(" "),
  path: ({ location }) => location.path,
  start_line: ({ location }) => location.start || null,
  end_line: ({ location }) => location.end || null,
  title: ({ title }) => title,
  claim: ({ claim }) => claim,
  rule: ({ basis }) => (basis ? getBasisId(basis) : null),
  thumbs_up: ({ reactions }) => reactions.thumbsUp,
  thumbs_down: ({ reactions }) => reactions.thumbsDown,
  url: ({ threadUrl, pull }) => threadUrl ?? pull.url,
};

/** Without a BOM, Excel does not decode the file as UTF-8. */
const BYTE_ORDER_MARK = "\uFEFF";

/** Calls `loadPage` only after the previous page was consumed, so that memory does not grow with the result. */
export async function* encodeFindingsCsv(loadPage: PageLoader): AsyncGenerator<Uint8Array> {
  const formatFinding = (finding: FindingSummary): string =>
    formatCsvRow(Object.values(CELL_GETTER_BY_COLUMN).map((getCell) => getCell(finding)));
  yield Buffer.from(BYTE_ORDER_MARK + formatCsvRow(Object.keys(CELL_GETTER_BY_COLUMN)));
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await loadPage(cursor);
    yield Buffer.from(items.map(formatFinding).join(""));
    cursor = nextCursor ?? undefined;
  } while (cursor);
}
