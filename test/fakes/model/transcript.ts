import { listBlockParts } from "./prompt.ts";
import type { ContentBlock, MessagesRequest } from "./request.ts";

/** A request as Markdown. `sharedSections` is the prefix shared with other requests, `uniqueText` the rest. */
export type Transcript = { sharedSections: string[]; uniqueText: string };

export function renderTranscript({
  model,
  system,
  tools,
  output_config,
  tool_choice,
  messages,
}: MessagesRequest): Transcript {
  const setupSections = [
    `# Model\n\n${model}, effort ${output_config?.effort ?? "default"}`,
    ...(system ?? []).map(({ text }) => `# System\n\n${text}`),
    ...(tools ?? []).map(
      (tool) => `# Tool ${tool.name}\n\n${tool.description ?? ""}\n\n${formatJsonBlock(tool.input_schema)}`,
    ),
    ...(output_config?.format ? [`# Output schema\n\n${formatJsonBlock(output_config.format.schema)}`] : []),
  ];
  const blockSections = messages.flatMap(({ role, content }) =>
    content.map((block) => renderSection(role, block)),
  );
  const firstMessageBlocks: ContentBlock[] = messages[0]?.content ?? [];
  const cachedBlockCount =
    firstMessageBlocks.findIndex((block) => "cache_control" in block && block.cache_control) + 1;
  const toolChoiceSections =
    tool_choice?.type === "none" ? ["# Tool choice\n\nNo tool may be called in this turn."] : [];
  return {
    sharedSections: [
      joinSections(setupSections),
      joinSections(blockSections.slice(0, cachedBlockCount)),
    ].filter(Boolean),
    uniqueText: joinSections([...blockSections.slice(cachedBlockCount), ...toolChoiceSections]),
  };
}

function renderSection(role: string, block: ContentBlock): string {
  switch (block.type) {
    case "thinking":
      return "";
    case "text":
      return `# ${role === "user" ? "User" : "Assistant"}\n\n${block.text}`;
    case "tool_use":
      return `# Call ${block.id} to ${block.name}\n\n${formatJsonBlock(block.input)}`;
    case "tool_result": {
      const [id, errorFlag, ...texts] = listBlockParts(block);
      return `# ${errorFlag ? "Error" : "Result"} of ${id}\n\n${texts.join("\n")}`;
    }
  }
}

const formatJsonBlock = (value: unknown): string => `\`\`\`json\n${JSON.stringify(value)}\n\`\`\``;
const joinSections = (sections: string[]): string => sections.filter(Boolean).join("\n\n");
