import { resolve } from "node:path";
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { GitError } from "#/lib/adapters/git/errors.ts";
import { openWorkingCopy } from "#/lib/adapters/git/repository.ts";
import { UsageError } from "#/lib/cli/exit.ts";
import { createInstanceClient, type InstanceClient } from "#/lib/cli/remote/instance-client.ts";
import {
  findFirstPull,
  loadPullFindings,
  toFindingJson,
  toPullFindingsJson,
  waitForReview,
} from "#/lib/cli/remote/pull-findings.ts";
import { listPullSelectors, type PullSelector } from "#/lib/cli/remote/pull-selector.ts";
import { directoryField } from "./review-tool.ts";
import { toToolResult } from "./tool-result.ts";

const pullFields = {
  pull: z
    .union([z.string(), z.int()])
    .transform(String)
    .optional()
    .describe("A number, owner/name#number or a URL. The default is the current branch's pull request."),
  directory: directoryField,
};
const toolAnnotations = { readOnlyHint: true };

/** Many clients time out a tool call after 60 seconds. */
const DEFAULT_TIMEOUT_SECONDS = 50;

export function registerPullTools(server: McpServer, defaultDirectory: string): void {
  const resolveDirectory = (directory = "."): string => resolve(defaultDirectory, directory);

  server.registerTool(
    "list_findings",
    {
      description: "Lists the open findings of a pull request, with its review status. It calls no model.",
      inputSchema: z.strictObject({ ...pullFields, include_closed: z.boolean().default(false) }),
      annotations: toolAnnotations,
    },
    async ({ pull, directory, include_closed }) => {
      const selectors = await listPullSelectors(pull, resolveDirectory(directory));
      return toToolResult(
        toPullFindingsJson(await loadPullFindings(createInstanceClient(), selectors, include_closed)),
      );
    },
  );

  server.registerTool(
    "get_finding",
    {
      description: "Reads one finding of a pull request, whether it is open or closed.",
      inputSchema: z.strictObject({
        ...pullFields,
        id: z
          .string()
          .regex(/^(?:[Ff]-?)?\d+$/)
          .describe("Such as F-3."),
      }),
      annotations: toolAnnotations,
    },
    async ({ pull, directory, id }) => {
      const selectors = await listPullSelectors(pull, resolveDirectory(directory));
      const { findings } = await loadPullFindings(createInstanceClient(), selectors, true);
      const finding = findings.find(({ number }) => number === Number(id.replace(/\D/g, "")));
      if (!finding) throw new UsageError(`This pull request has no posted finding ${id}`);
      return toToolResult({ finding: toFindingJson(finding) });
    },
  );

  server.registerTool(
    "wait_for_review",
    {
      description:
        "Call it after a push. It waits until the pull request's review of that commit has ended, and returns the open findings. " +
        "If `timed_out` is true, call it again.",
      inputSchema: z.strictObject({
        ...pullFields,
        commit: z
          .string()
          .regex(/^[0-9a-f]{7,40}$/)
          .optional()
          .describe(
            "The pushed commit. The default is the local HEAD, or any commit if `pull` is not the current branch's.",
          ),
        timeout_seconds: z.number().min(0).max(1800).default(DEFAULT_TIMEOUT_SECONDS),
      }),
      annotations: toolAnnotations,
    },
    async ({ pull, directory, timeout_seconds, ...input }, { mcpReq: { signal } }) => {
      const client = createInstanceClient();
      const selectors = await listPullSelectors(pull, resolveDirectory(directory));
      const isLocalPull = async (): Promise<boolean> =>
        !pull || isPullOfCurrentBranch(client, selectors, resolveDirectory(directory));
      const commit =
        input.commit ??
        ((await isLocalPull())
          ? await (await openWorkingCopy(resolveDirectory(directory))).findHead()
          : null);
      const deadline = Date.now() + timeout_seconds * 1000;
      const isReviewFinished = await waitForReview(client, selectors, { commit, deadline, signal });
      if (!isReviewFinished && !(await findFirstPull(client, selectors))) {
        const hint =
          "The instance has no such pull request yet. Check that it is open and that TRIBUNAL_TOKEN can see it.";
        return toToolResult({ timed_out: true, hint, pull: null });
      }
      const pullFindings = await loadPullFindings(client, selectors, false);
      const findingsJson = toPullFindingsJson(pullFindings);
      if (isReviewFinished) return toToolResult({ timed_out: false, ...findingsJson });
      // The verdict and the findings are those of an earlier commit.
      const hint = pullFindings.pull.head?.startsWith(commit ?? "")
        ? "The review is still running."
        : `The pull request is not at ${commit}. Check that this commit was pushed.`;
      return toToolResult({ timed_out: true, hint, pull: findingsJson.pull });
    },
  );
}

/** Right after a push, the instance still has the previous commit's review, so the caller must wait for the local HEAD. */
async function isPullOfCurrentBranch(
  client: InstanceClient,
  selectors: PullSelector[],
  directory: string,
): Promise<boolean> {
  const branchSelectors = await listPullSelectors(undefined, directory).catch((error: unknown) =>
    error instanceof UsageError || error instanceof GitError ? [] : Promise.reject(error),
  );
  const [selectedPull, branchPull] = await Promise.all([
    findFirstPull(client, selectors),
    findFirstPull(client, branchSelectors),
  ]);
  return selectedPull !== null && selectedPull.id === branchPull?.id;
}
