import { isDeepStrictEqual } from "node:util";
import type { Db } from "#/db/database.ts";
import { loadPreviousAttempt, updateCurrentRun } from "#/db/queries/iterations.ts";
import type { IterationRow } from "#/lib/domain/records/iteration.ts";
import { hasRevokedTicket } from "#/lib/domain/tickets/ticket.ts";
import type { Brief } from "#/lib/engine/brief/brief.ts";
import type { TeamInputs } from "./team-inputs.ts";

/** The policy keys that change a request to the model without changing the diff. */
const PROMPT_POLICY_KEYS = [
  "model",
  "effort",
  "context_tokens",
  "guideline_files",
  "skill_folders",
  "rules",
  "custom_reviewers",
  "spec_folder",
] as const;

/** Returns `row.brief`, or calls `buildBrief` if that brief is missing or `isBriefStale` returns true. */
export async function loadOrBuildBrief(
  db: Db,
  row: IterationRow,
  { isBriefStale }: Pick<TeamInputs, "isBriefStale">,
  buildBrief: () => Promise<Brief>,
): Promise<Brief> {
  const storedBrief: Brief | null = row.brief ? { evidence: [], ...JSON.parse(row.brief) } : null;
  if (storedBrief && !(await isBriefStale(storedBrief))) return storedBrief;
  const [builtBrief, previousBrief] = await Promise.all([buildBrief(), loadPreviousBrief(db, row)]);
  const brief = previousBrief ? mergePreviousBrief(builtBrief, previousBrief) : builtBrief;
  if (!(await updateCurrentRun(db, row, { brief: JSON.stringify(brief) })))
    throw new Error(`Run ${row.fencingToken} of iteration ${row.id} was superseded by another worker.`);
  return brief;
}

/**
 * A new comment, a commit on the default branch or a parse timeout would alter every request, and no stored response
 * could be replayed. So a retry of the same diff reuses the text of `previousBrief`, and continues from its progress.
 */
function mergePreviousBrief(builtBrief: Brief, previousBrief: Brief): Brief {
  const isReusable =
    previousBrief.diffDigest === builtBrief.diffDigest &&
    isDeepStrictEqual(previousBrief.scope.lessons, builtBrief.scope.lessons) &&
    !hasRevokedTicket(previousBrief.privateTicketIds, builtBrief.scope.guidance);
  if (!isReusable) return builtBrief;
  const { context, privateTicketIds, parts, partFiles, spans, progress } = previousBrief;
  const { files, hunks } = builtBrief.scope;
  // A pending batch owns the numbers of its handoff notes, which no stored finding has yet.
  const nextNumbers = Object.values(progress?.parts ?? {}).flatMap(({ pendingBatches }) =>
    pendingBatches.map(({ docket: batchInput }) => batchInput.nextNumber),
  );
  const firstNumber = Math.max(builtBrief.firstNumber, ...nextNumbers);
  return {
    ...builtBrief,
    context,
    privateTicketIds,
    parts,
    partFiles,
    spans,
    scope: { ...previousBrief.scope, files, hunks },
    progress,
    firstNumber,
  };
}

/** Returns the brief of an unfinished attempt with the same commit, title, description and prompt settings as `row`. */
async function loadPreviousBrief(db: Db, row: IterationRow): Promise<Brief | null> {
  if (row.kind !== "review" || row.triggers.full || row.number === 1) return null;
  const previousAttempt = await loadPreviousAttempt(db, row);
  if (!previousAttempt?.brief || previousAttempt.status === "complete") return null;
  const listInputs = ({ head, baseKey, inputSnapshot: { subject }, policy }: IterationRow): unknown[] => [
    head,
    baseKey,
    subject.title,
    subject.description,
    PROMPT_POLICY_KEYS.map((key) => policy[key]),
  ];
  return isDeepStrictEqual(listInputs(previousAttempt), listInputs(row))
    ? JSON.parse(previousAttempt.brief)
    : null;
}
