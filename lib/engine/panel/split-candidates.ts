import type { CandidateFinding } from "#/lib/domain/findings/finding.ts";
import { splitIntoBatches } from "#/lib/engine/agent/stage.ts";
import type { CandidateSet, HandoffNote } from "./candidate-set.ts";

/** At this size, a typical review is one batch, and the judge's answer is within the output token limit. */
const MAX_BATCH_SIZE = 20;

/**
 * Splits `candidates` by file and line, so that duplicates are in the same batch. A file's candidates are split only if
 * they exceed `MAX_BATCH_SIZE`.
 */
export function splitCandidates({
  candidates,
  leads: handoffNotes,
}: Pick<CandidateSet, "candidates" | "leads">): Pick<CandidateSet, "candidates" | "leads">[] {
  const candidatesByPath = Map.groupBy(
    candidates.toSorted((a, b) => a.location.start - b.location.start),
    ({ location }) => location.path,
  );
  const itemGroups: (CandidateFinding | HandoffNote)[][] = [
    ...[...candidatesByPath.keys()]
      .toSorted()
      .flatMap((path) => splitIntoBatches(candidatesByPath.get(path) ?? [], MAX_BATCH_SIZE)),
    ...handoffNotes.map((note) => [note]),
  ];
  const itemCount = candidates.length + handoffNotes.length;
  // Batches run concurrently, so the largest one determines the latency.
  const targetBatchSize = itemCount / Math.ceil(itemCount / MAX_BATCH_SIZE);
  const batches: typeof itemGroups = [];
  for (const group of itemGroups) {
    const lastBatch = batches.at(-1);
    if (lastBatch && lastBatch.length < targetBatchSize && lastBatch.length + group.length <= MAX_BATCH_SIZE)
      lastBatch.push(...group);
    else batches.push(group);
  }
  return batches.map((batchItems) => ({
    candidates: batchItems.filter((item) => "claim" in item),
    leads: batchItems.filter((item) => "note" in item),
  }));
}
