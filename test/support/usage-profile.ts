import { createHash } from "node:crypto";
import type { ScriptedReply } from "#/test/fakes/model/index.ts";
import type { NpmChange } from "./npm-changes.ts";
import type { ParsedModelRequest } from "./parse-model-request.ts";

type IntegerRange = { min: number; max: number };

/** `thinkingTokens` is per call, `toolTurns` per role, and `resultTokens` per tool turn. */
const USAGE_PROFILES = {
  typical: { thinkingTokens: { min: 1_000, max: 1_000 }, toolTurns: { min: 3, max: 3 }, resultTokens: 1_500 },
  heavy: { thinkingTokens: { min: 3_000, max: 8_000 }, toolTurns: { min: 4, max: 6 }, resultTokens: 3_000 },
};

const CHARACTERS_PER_TOKEN = 4;

export type UsageProfileName = keyof typeof USAGE_PROFILES;
export type UsageProfile = ReturnType<typeof createUsageProfile>;

/**
 * Returns a profile that simulates the token usage of a real model, for `PanelScript.usage`. In each tool turn a role
 * reads the start of `file`, which must exist at the head. The result is limited to `resultTokens` and to the first 400
 * lines of `file`.
 */
export function createUsageProfile(name: UsageProfileName, file: { path: string; text: string }) {
  const { resultTokens, ...ranges } = USAGE_PROFILES[name];
  const numberedText = file.text
    .split("\n")
    .map((line, index) => `${index + 1}|${line}`)
    .join("\n");
  const lineCount = numberedText.slice(0, resultTokens * CHARACTERS_PER_TOKEN).split("\n").length;
  return { ...ranges, readFileInput: { path: file.path, start_line: 1, end_line: lineCount } };
}

/** Returns a profile whose roles read the largest file at the head of `change`. */
export async function loadUsageProfile(name: UsageProfileName, { runGit, head }: NpmChange) {
  const treeListing = await runGit("ls-tree", "-r", "--format=%(objectsize)%x09%(path)", head);
  const [largestEntry = ""] = treeListing
    .trim()
    .split("\n")
    .toSorted((a, b) => Number.parseInt(b, 10) - Number.parseInt(a, 10));
  const [, path = ""] = largestEntry.split("\t");
  return createUsageProfile(name, { path, text: await runGit("show", `${head}:${path}`) });
}

/** Returns a `read_file` call, or undefined after `profile.toolTurns` turns or if tool calls are disabled. */
export function findToolCallReply(
  profile: UsageProfile,
  request: ParsedModelRequest,
): ScriptedReply | undefined {
  if (request.turn > pickInteger(profile.toolTurns, buildSeed(request)) || !request.canCallTools) return;
  return { toolCalls: [{ name: "read_file", input: profile.readFileInput }] };
}

export function addThinkingTokens(
  reply: ScriptedReply,
  profile: UsageProfile,
  request: ParsedModelRequest,
): ScriptedReply {
  if (!("json" in reply || "text" in reply || "toolCalls" in reply)) return reply;
  const thinkingTokens = pickInteger(profile.thinkingTokens, [...buildSeed(request), request.turn]);
  return { thinkingTokens, ...reply };
}

/**
 * Builds a seed from `role` and the diff paths. It excludes values that vary between runs of one review: ids, commit
 * SHAs, finding numbers and `max_tokens`.
 */
function buildSeed({ role, lines }: ParsedModelRequest): unknown[] {
  return [role, ...new Set(lines.map(({ path }) => path))];
}

function pickInteger({ min, max }: IntegerRange, seed: unknown[]): number {
  const hash = createHash("sha256").update(JSON.stringify(seed)).digest().readUInt32BE();
  return min + (hash % (max - min + 1));
}
