import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { NO_CLOUD_METADATA_ENV } from "#/test/support/isolate.ts";
import { BUNDLE_PATH } from "#/test/support/production.ts";

const TOOL_CALL_TIMEOUT_MS = 300_000;

/** Starts `tribunal mcp` in `cwd`. `callTool` rejects if the tool reports an error. */
export async function connectMcpClient(cwd: string, env: Record<string, string>) {
  const client = new Client({ name: "benchmark", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [BUNDLE_PATH, "mcp"],
      cwd,
      env: { ...NO_CLOUD_METADATA_ENV, ...env },
    }),
  );
  return {
    async callTool(toolName: string, input: Record<string, unknown>) {
      const toolResult = await client.callTool(
        { name: toolName, arguments: input },
        { timeout: TOOL_CALL_TIMEOUT_MS },
      );
      if (toolResult.isError) throw new Error(`${toolName} failed: ${JSON.stringify(toolResult.content)}`);
      return toolResult.structuredContent;
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
