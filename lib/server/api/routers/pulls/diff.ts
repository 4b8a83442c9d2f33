import * as z from "zod";
import { hasModeChange, isDependencyList } from "#/lib/domain/diff/change.ts";
import { describeConversion } from "#/lib/domain/diff/conversion.ts";
import { describeUnreadReason } from "#/lib/domain/diff/unread-reason.ts";
import { loadChange, readLines } from "#/lib/engine/brief/masked-repository.ts";
import { createNotFoundError } from "#/lib/server/api/errors.ts";
import { createPullProcedure } from "#/lib/server/api/procedures.ts";
import { loadFindingLocations } from "./code/finding-locations.ts";
import { addExcerpts, diffResponseSchema, truncateHunks } from "./code/hunks.ts";
import { loadRevision, loadRevisionFiles, readMirror } from "./code/revision.ts";
import { revisionInputSchema } from "./files.ts";

export const getFileDiff = createPullProcedure("read")
  .route({
    method: "GET",
    path: "/pulls/{pullId}/diff",
    summary: "Read one file's diff, with secrets masked",
  })
  .input(revisionInputSchema.extend({ path: z.string().min(1).max(4096) }))
  .output(
    diffResponseSchema.extend({
      note: z
        .string()
        .nullable()
        .describe("Information outside the hunks: a mode change, or why the file is not read."),
    }),
  )
  .handler(async ({ input: { pullId, iteration, path }, context }) => {
    const revision = await loadRevision(context, iteration);
    const { head, base, ignorePaths } = revision;
    const listedFile = (await loadRevisionFiles(context, revision)).find((file) => file.path === path);
    // Git detects a rename only if `paths` contains both names.
    const paths = [path, listedFile?.oldPath ?? path];
    const locations = (await loadFindingLocations(context.db, pullId, head))
      .map(({ location }) => location)
      .filter((location) => location.path === path);
    if (!listedFile && locations.length === 0) throw createNotFoundError("file in this change");
    if (listedFile?.reason)
      return {
        hunks: [],
        omittedLines: 0,
        note: `No review reads this file: ${describeUnreadReason(listedFile.reason)}.`,
      };

    return readMirror(context, [head, base], async (mirror) => {
      const range = { base: await mirror.findMergeBase(base, head), target: { commit: head }, paths };
      const { maskedRepository } = await loadChange(mirror, range, ignorePaths);
      const file = maskedRepository.change.find((changedFile) => changedFile.path === path);
      const hasExcerpts = locations.length > 0 && !(file && isDependencyList(file));
      const lines = hasExcerpts ? await readLines(maskedRepository, "head", path) : null;
      const notes = [
        file && hasModeChange(file) && `Its mode changes from ${file.oldMode} to ${file.newMode}.`,
        file?.conversion && `Converted for review: ${describeConversion(file.conversion)}.`,
      ];
      return {
        ...truncateHunks(addExcerpts(file?.hunks ?? [], lines ?? [], locations)),
        note: notes.filter(Boolean).join(" ") || null,
      };
    });
  });
