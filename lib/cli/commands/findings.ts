import { styleText } from "node:util";
import { createInstanceClient } from "#/lib/cli/remote/instance-client.ts";
import { loadPullFindings, type PullFindings, toPullFindingsJson } from "#/lib/cli/remote/pull-findings.ts";
import { listPullSelectors } from "#/lib/cli/remote/pull-selector.ts";
import { describeFindingCounts, renderTerminalFindings } from "#/lib/cli/review/terminal-text.ts";
import { joinBlocks, replaceControlCharacters } from "#/lib/domain/markdown/markdown.ts";
import { renderAgentPrompt } from "#/lib/domain/report/agent-prompt.ts";

const RENDERER_BY_FORMAT = {
  text: ({ pull, findings }: PullFindings): string =>
    joinBlocks([
      renderTerminalFindings(
        findings.map((finding) => ({ ...finding, footer: finding.threadUrl })),
        styleText,
      ),
      describePull({ pull, findings }),
    ]),
  json: (pullFindings: PullFindings): string => JSON.stringify(toPullFindingsJson(pullFindings), null, 2),
  prompt: ({ pull, findings }: PullFindings): string =>
    findings.length > 0
      ? replaceControlCharacters(renderAgentPrompt(findings))
      : describePull({ pull, findings }),
};

export async function runFindingsCommand(
  pullReference: string | undefined,
  { C: directory = ".", format }: { C?: string; format: keyof typeof RENDERER_BY_FORMAT },
): Promise<void> {
  const client = createInstanceClient();
  const pullFindings = await loadPullFindings(
    client,
    await listPullSelectors(pullReference, directory),
    false,
  );
  process.stdout.write(`${RENDERER_BY_FORMAT[format](pullFindings)}\n`);
}

/** Includes the status, because an unfinished or pending review also has no findings. */
function describePull({ pull: { number, head, status }, findings }: PullFindings): string {
  const summary = `${describeFindingCounts(findings)} open on #${number}${head ? ` at ${head.slice(0, 7)}` : ""}. Status: ${status.label}.`;
  return replaceControlCharacters([summary, ...status.causes, status.nextStep ?? []].flat().join("\n"));
}
