import type { MessagesRequest } from "#/test/fakes/model/index.ts";

export type PromptDiffLine = {
  path: string;
  side: "head" | "base";
  number: number;
  text: string;
  isChanged: boolean;
};

/** Parses the model `request` into its role, instructions and diff. */
export function parseModelRequest(request: MessagesRequest) {
  const texts = (request.messages[0]?.content ?? []).flatMap((block) =>
    block.type === "text" ? block.text : [],
  );
  const assignmentIndex = texts.findIndex((text) => text.startsWith("# Your assignment"));
  const assignment = texts[assignmentIndex] ?? "";
  const [context = "", diff = ""] = texts.slice(0, assignmentIndex);
  const role = /You (?:are|do) the (\w+)/.exec(assignment)?.[1] ?? "";
  return {
    role,
    /** The review fields that the role covers: several for the combined reviewer, and otherwise `role`. */
    fields: /^You are the combined reviewer, for these fields: (.*?)\./m
      .exec(assignment)?.[1]
      ?.split(", ") ?? [role],
    turn: (request.messages.length + 1) / 2,
    /** False if `tool_choice` is "none", or if a later message states that the tool turn limit is reached. */
    get canCallTools() {
      const laterMessages = JSON.stringify(request.messages.slice(1));
      return request.tool_choice?.type !== "none" && !laterMessages.includes("used all your tool turns");
    },
    context,
    diff,
    assignment,
    /** Parses the JSON lines of the assignment section whose title starts with `heading`. */
    listSectionEntries(heading: string) {
      const block = new RegExp(
        `^# ${heading}.*\\n\\n<data id="(\\w+)">\\n([^]*?)\\n</data id="\\1">`,
        "m",
      ).exec(assignment);
      return block?.[2]?.split("\n").map((line) => JSON.parse(line)) ?? [];
    },
    get lines() {
      return parseDiffLines(diff);
    },
  };
}

export type ParsedModelRequest = ReturnType<typeof parseModelRequest>;

function parseDiffLines(diff: string): PromptDiffLine[] {
  let path = "";
  return diff.split("\n").flatMap((line): PromptDiffLine[] => {
    const header = /^=== ("(?:[^"\\]|\\.)*")/.exec(line);
    if (header) path = JSON.parse(header[1] as string);
    const [, sign, lineNumberText, text = ""] = /^(\+|-old |)(\d+)…?\|(.*)$/s.exec(line) ?? [];
    if (sign === undefined) return [];
    return [
      {
        path,
        side: sign === "-old " ? "base" : "head",
        number: Number(lineNumberText),
        text,
        isChanged: sign !== "",
      },
    ];
  });
}
