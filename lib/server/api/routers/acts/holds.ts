import * as z from "zod";
import { loadPullHistory } from "#/db/queries/pull-history.ts";
import { toFindingContent } from "#/lib/domain/desired-state/review-text.ts";
import { DECISIONS } from "#/lib/domain/findings/decision.ts";
import { describeLocation } from "#/lib/domain/findings/finding.ts";
import { SEVERITIES, sortBySeverity } from "#/lib/domain/findings/severity.ts";
import { describeWrite } from "#/lib/domain/pull/describe-write.ts";
import { listFindingsInHold } from "#/lib/domain/pull/withheld.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import type { PullHistory } from "#/lib/domain/records/pull-history.ts";
import type { FixCommit } from "#/lib/domain/respond/feedback.ts";
import { buildResponseEffectKeys } from "#/lib/domain/respond/responses.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { createPageSchema, idSchema, ordinalSchema } from "#/lib/server/api/schemas.ts";

const changeResponseSchema = z.object({
  commit: z.int(), // The index of the commit within the held fixes.
  subject: z.string(),
  path: z.string(),
  kind: z.enum(["edit", "create", "delete"]),
  line: z.int(),
  removes: z.int().describe("The number of replaced lines, starting at `line`"),
  lines: z.array(z.string()),
});

const holdResponseSchema = z.object({
  id: idSchema,
  of: z.enum(["review", "fixes"]), // The kind of write that is held.
  head: z.string(),
  summary: z.string(),
  decision: z.enum(DECISIONS).nullable(),
  findings: z.array(
    z.object({
      number: ordinalSchema,
      severity: z.enum(SEVERITIES),
      place: z.string(), // The finding's location, formatted by `describeLocation`.
      title: z.string(),
      claim: z.string(),
      fix: z.string(),
      wasRejected: z.boolean().describe("Whether an earlier review that contained this finding was rejected"),
    }),
  ),
  /** The respond iteration that wrote the fixes. */
  iteration: ordinalSchema.nullable(),
  changes: z.array(changeResponseSchema),
});

export const listHeldWrites = createPullProcedure("read")
  .route({
    method: "GET",
    path: "/pulls/{pullId}/holds",
    summary: "List the writes that are held for a user's approval",
  })
  .input(z.object({ pullId: idSchema }))
  .output(createPageSchema(holdResponseSchema))
  .handler(async ({ context: { db, pull } }) => {
    const history = await loadPullHistory(db, pull.id);
    const heldEffects = history.effects.filter(({ status }) => status === "held");
    return {
      items: heldEffects.flatMap((heldEffect) => toHoldResponse(heldEffect, history)),
      nextCursor: null,
    };
  });

function toHoldResponse(effect: EffectRow, history: PullHistory): z.infer<typeof holdResponseSchema>[] {
  const { id, key, write, reviewMetadata } = effect;
  const commonFields = {
    id,
    summary: describeWrite(write),
    decision: reviewMetadata?.decision ?? null,
    findings: sortBySeverity(listFindingsInHold(history, effect)).map((finding) => ({
      ...toFindingContent(finding),
      wasRejected: finding.holdStatus === "rejected",
      place: describeLocation(finding.location),
    })),
    iteration:
      history.respondIterations.find(
        (respondIteration) => buildResponseEffectKeys(respondIteration).commits === key,
      )?.number ?? null,
  };
  if (write.kind === "review") return [{ ...commonFields, of: "review", head: write.head, changes: [] }];
  if (write.kind !== "create-commits") return [];
  return [
    { ...commonFields, of: "fixes", head: write.parent, changes: write.commits.flatMap(listCommitChanges) },
  ];
}

function listCommitChanges(
  { message, patches }: FixCommit,
  commitIndex: number,
): z.infer<typeof changeResponseSchema>[] {
  const [commitSubject = ""] = message.split("\n", 1);
  return patches.flatMap(({ path, kind, splices }) =>
    (kind === "delete" ? [{ at: 1, remove: 0, insert: [] }] : splices).map(({ at, remove, insert }) => ({
      commit: commitIndex,
      subject: commitSubject,
      path,
      kind,
      line: at,
      removes: remove,
      lines: insert,
    })),
  );
}
