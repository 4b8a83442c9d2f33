import * as z from "zod";
import type { Snapshot } from "#/lib/adapters/git/snapshot.ts";
import { applySplices } from "#/lib/domain/diff/splice.ts";
import type { FixCommit } from "#/lib/domain/respond/feedback.ts";
import { createMaskedSnapshot } from "#/lib/engine/brief/masked-repository.ts";
import { createNotFoundError } from "#/lib/server/api/errors.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { idSchema, ordinalSchema } from "#/lib/server/api/schemas.ts";
import { computeHunks, diffResponseSchema, truncateHunks } from "./code/hunks.ts";
import { readMirror } from "./code/revision.ts";
import { loadIteration } from "./load-iteration.ts";

const patchResponseSchema = z.object({ files: z.array(diffResponseSchema.extend({ path: z.string() })) });

export const getCommitPatch = createPullProcedure("read")
  .route({
    method: "GET",
    path: "/pulls/{pullId}/iterations/{iteration}/commits/{index}",
    summary: "Read the patch of a fix, with secrets masked, whether or not it was pushed",
  })
  .input(z.object({ pullId: idSchema, iteration: ordinalSchema, index: z.int32().min(0) }))
  .output(patchResponseSchema)
  .handler(async ({ input: { pullId, iteration, index: commitIndex }, context }) => {
    const { head, commits } = await loadIteration(context.db, pullId, iteration);
    if (commitIndex >= commits.length) throw createNotFoundError("commit");
    return readMirror(context, [head], (mirror) =>
      buildLastCommitPatch(
        createMaskedSnapshot(mirror.getSnapshot({ commit: head })),
        commits.slice(0, commitIndex + 1),
      ),
    );
  });

/** A fix commit stores only splices relative to its parent, so all `commits` are applied in order. */
async function buildLastCommitPatch(
  parentSnapshot: Snapshot,
  commits: FixCommit[],
): Promise<z.infer<typeof patchResponseSchema>> {
  const contentByPath = new Map<string, string>();
  let files: z.infer<typeof patchResponseSchema>["files"] = [];
  for (const { patches } of commits) {
    files = [];
    for (const { path, kind, splices } of patches) {
      const oldText = contentByPath.get(path) ?? (await parentSnapshot.readFile(path)) ?? "";
      const newText = kind === "delete" ? "" : applySplices(Buffer.from(oldText), splices).toString();
      contentByPath.set(path, newText);
      files.push({ path, ...truncateHunks(computeHunks(oldText, newText)) });
    }
  }
  return { files };
}
