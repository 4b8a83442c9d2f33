import * as z from "zod";
import { describeWrite } from "#/lib/domain/pull/describe-write.ts";
import { stripMarker } from "#/lib/domain/pull/markers.ts";
import type { GitHubWrite } from "#/lib/domain/pull/write.ts";
import type { EffectRow } from "#/lib/domain/records/effect.ts";
import { timestampSchema } from "#/lib/server/api/schemas.ts";
import { listWriteBodies } from "#/lib/workflows/actions/preview.ts";

export const writeResponseSchema = z.object({
  id: z.int(),
  kind: z.string(),
  status: z
    .enum(["held", "pending", "sent", "stale", "rejected", "refused"])
    .describe(
      "`rejected`: a user rejected the write. `refused`: GitHub rejected it. `stale`: it is no longer in the desired state.",
    ),
  title: z.string(),
  texts: z.array(z.string()).describe("The posted texts, as Markdown."),
  url: z.string().nullable(),
  error: z.string().nullable(),
  releasedBy: z.string().nullable(),
  at: timestampSchema,
});

export type WriteResponse = z.infer<typeof writeResponseSchema>;

export function toWriteResponse(effect: EffectRow, pullUrl: string): WriteResponse {
  const { id, write, status, error, releasedBy, githubId, sentAt, createdAt } = effect;
  return {
    id,
    kind: write.kind,
    status,
    title: describeWrite(write),
    texts: write.kind === "summary" ? [stripMarker(write.body)] : listWriteBodies(write),
    url: status === "sent" ? buildWriteUrl(write, githubId, pullUrl) : null,
    error,
    releasedBy,
    at: (sentAt ?? createdAt).toISOString(),
  };
}

function buildWriteUrl(write: GitHubWrite, githubId: number | null, pullUrl: string): string | null {
  if (write.kind === "move-branch") return `${pullUrl}/commits/${write.sha}`;
  if (githubId === null) return null;
  if (write.kind === "review") return `${pullUrl}#pullrequestreview-${githubId}`;
  if (write.kind === "check") return `${pullUrl}/checks?check_run_id=${githubId}`;
  if (write.kind === "comment" && write.inThreadOf !== null) return `${pullUrl}#discussion_r${githubId}`;
  return write.kind === "comment" || write.kind === "summary" ? `${pullUrl}#issuecomment-${githubId}` : null;
}
