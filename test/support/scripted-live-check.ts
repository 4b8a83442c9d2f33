import { EMPTY_REVIEW } from "./scripted-panel.ts";

/**
 * Replies with a `read_file` call if `messages` has one entry, and otherwise with an answer that contains the file
 * content.
 */
export function replyToLiveCheck({ messages }) {
  if (messages.length === 1) return { toolCalls: [{ name: "read_file", input: { path: "check.txt" } }] };
  const [fileContent] = /tribunal-\w+/.exec(JSON.stringify(messages.at(-1)));
  const answer = JSON.stringify(messages[0]).includes("inspection")
    ? { kind: "inspection", reason: fileContent, does_what_was_asked: true, does_nothing_else: true }
    : { ...EMPTY_REVIEW, walkthrough: fileContent };
  return { json: { answer } };
}
