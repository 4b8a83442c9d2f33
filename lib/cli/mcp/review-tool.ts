import { resolve } from "node:path";
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { resolveModelOption } from "#/lib/cli/model.ts";
import { runReview } from "#/lib/cli/review/run-review.ts";
import { loadReviewInput } from "#/lib/cli/review-input/load-review-input.ts";
import { listKeptFindings } from "#/lib/domain/findings/finding.ts";
import { EFFORT_LEVELS } from "#/lib/domain/policy/effort.ts";
import { toFindingJson } from "#/lib/domain/report/to-json.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { toToolResult } from "./tool-result.ts";

export const directoryField = z
  .string()
  .optional()
  .describe("A directory of the repository. The default is the server's.");

const inputSchema = z.strictObject({
  directory: directoryField,
  paths: z.array(z.string()).default([]).describe("Limits the change to these files or directories."),
  base: z
    .string()
    .optional()
    .describe("Reviews everything since this branch or commit, including uncommitted work."),
  untracked: z
    .boolean()
    .default(true)
    .describe("Whether to include new files that git neither tracks nor ignores."),
  task: z.string().optional().describe("What the change should do, in a sentence."),
  effort: z.enum(EFFORT_LEVELS).optional(),
});

export function registerReviewTool(server: McpServer, defaultDirectory: string): void {
  const description =
    "Reviews local changes with a panel of models: all uncommitted work, or else the branch against the default branch. " +
    "It can take minutes and costs money, unless nothing has changed since the last call. A verdict of INCOMPLETE is not a pass.";
  server.registerTool(
    "review_changes",
    { description, inputSchema, annotations: { readOnlyHint: true } },
    async ({ directory = ".", paths, ...scope }, { mcpReq }) => {
      const environment = readEnvironment();
      const options = { ...scope, C: resolve(defaultDirectory, directory), uncommitted: true };
      using input = await loadReviewInput(paths, options, environment);
      const policy = resolveModelOption(input.policy, undefined);
      const progressToken = mcpReq._meta?.progressToken;
      let progressEventCount = 0;
      const report = await runReview({ ...input, policy }, environment, {
        maxUsd: policy.max_usd_per_iteration,
        shouldUseCache: true,
        budgetHint:
          "Call review_changes again, with fewer `paths` if it stops again. The finished calls are cached.",
        signal: mcpReq.signal,
        onStart:
          () =>
          ({ role, status }) => {
            if (progressToken === undefined) return;
            const params = { progressToken, progress: ++progressEventCount, message: `${role}: ${status}` };
            mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
          },
      });
      // The panel's deliberation and the dropped findings would only fill the agent's context.
      const {
        verdict,
        title,
        findings,
        scope: { files },
        failures,
        notices,
        spending,
      } = report;
      return toToolResult({
        verdict,
        reviewed: files.some(({ read }) => read),
        title,
        findings: listKeptFindings(findings)
          .map(toFindingJson)
          .map(({ sources, critic, ruling, ...finding }) => finding),
        unread_files: files.flatMap(({ path, reason }) => (reason ? { path, reason } : [])),
        failures: failures.map(({ part, role, reason }) => ({ part, role, reason })),
        notices,
        usd: spending.dollars,
      });
    },
  );
}
