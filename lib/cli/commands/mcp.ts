import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { registerPullTools } from "#/lib/cli/mcp/pull-tools.ts";
import { registerReviewTool } from "#/lib/cli/mcp/review-tool.ts";
import manifest from "#/package.json" with { type: "json" };

/** Serves until standard input closes. */
export function runMcpCommand({ C: directory = "." }: { C?: string }): void {
  serveStdio(() => {
    const server = new McpServer({ name: "tribunal", version: manifest.version });
    registerReviewTool(server, directory);
    registerPullTools(server, directory);
    return server;
  });
}
