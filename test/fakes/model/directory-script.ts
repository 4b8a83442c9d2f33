import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ModelScript, type ScriptedReply, validateReply } from "./reply.ts";
import type { MessagesRequest } from "./request.ts";
import { renderTranscript } from "./transcript.ts";

const POLL_INTERVAL_MS = 100;

/**
 * Returns a script that writes each request to `NNN.request.md` in `directory`, and waits for its reply in
 * `NNN.answer.json`.
 */
export function createDirectoryScript(directory: string): ModelScript {
  mkdirSync(directory, { recursive: true });
  // Numbering continues from an earlier run, so that its answer files are not mistaken for new ones.
  let requestCount = Math.max(
    0,
    ...readdirSync(directory).map((name) => Number(/^(\d+)\.request\.md$/.exec(name)?.[1] ?? 0)),
  );
  const fileNamesByText = new Map<string, string>();

  const writeFileAtomically = (name: string, text: string): void => {
    writeFileSync(join(directory, ".writing"), `${text}\n`);
    renameSync(join(directory, ".writing"), join(directory, name));
  };

  const writeRequest = (requestNumber: string, request: MessagesRequest): void => {
    const { sharedSections, uniqueText } = renderTranscript(request);
    for (const [index, text] of sharedSections.entries()) {
      if (fileNamesByText.has(text)) continue;
      const name = `prefix-${requestNumber}-${index + 1}.md`;
      fileNamesByText.set(text, name);
      writeFileAtomically(name, text);
    }
    const headerLines = [
      `This request continues from ${sharedSections.map((text) => fileNamesByText.get(text)).join(", then ")}.`,
      `Answer in ${requestNumber}.answer.json with {"json": …}, {"text": "…"} or {"toolCalls": [{"name": "…", "input": {…}}]}.`,
    ];
    writeFileAtomically(`${requestNumber}.request.md`, `${headerLines.join("\n")}\n\n${uniqueText}`);
  };

  const waitForReply = async (
    requestNumber: string,
    request: MessagesRequest,
    signal: AbortSignal,
  ): Promise<ScriptedReply> => {
    const replyPath = join(directory, `${requestNumber}.answer.json`);
    let rejectedText: string | undefined;
    for (; !signal.aborted; await sleep(POLL_INTERVAL_MS)) {
      const replyText = existsSync(replyPath) ? readFileSync(replyPath, "utf8") : undefined;
      if (!replyText || replyText === rejectedText) continue;
      try {
        const reply = validateReply(JSON.parse(replyText), request);
        rmSync(join(directory, `${requestNumber}.error.txt`), { force: true });
        return reply;
      } catch (error) {
        rejectedText = replyText;
        writeFileAtomically(
          `${requestNumber}.error.txt`,
          `${(error as Error).message}\nCorrect ${requestNumber}.answer.json to continue.`,
        );
      }
    }
    writeFileAtomically(
      `${requestNumber}.error.txt`,
      "The client disconnected, so this request needs no answer.",
    );
    throw signal.reason;
  };

  return async (request, { beginResponse, signal }) => {
    const requestNumber = String(++requestCount).padStart(3, "0");
    writeRequest(requestNumber, request);
    // The answer file may be slow to appear. Starting the response prevents a timeout and unblocks other calls.
    const [reply] = await Promise.all([waitForReply(requestNumber, request, signal), beginResponse()]);
    return reply;
  };
}
