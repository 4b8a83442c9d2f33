import { expect, test } from "vitest";
import { OUTPUT_SCHEMA } from "#/lib/engine/panel/response-schemas.ts";
import {
  createTestPanel,
  getLastUserMessage,
  runTestPanel,
  selectReviewers,
} from "#/test/engine/panel/harness.ts";
import type { ScriptedReply } from "#/test/fakes/model/index.ts";

const LIST_FILES_CALL = { name: "list_files", input: { containing: "guard" } };

/** Runs a panel whose spec reviewer returns `replies`, and then a valid response. */
async function runWithReplies(...replies: ScriptedReply[]) {
  const { model, failures } = await runTestPanel({
    policy: selectReviewers("spec"),
    interceptRequest: ({ role }) => (role === "spec" ? replies.shift() : undefined),
  });
  return { calls: model.listRoleCalls("spec"), failures };
}

test("a discarded attempt keeps the earlier tool results, and the retry states the error", async () => {
  const { calls, failures } = await runWithReplies({ toolCalls: [LIST_FILES_CALL] }, { text: "{" });

  expect(getLastUserMessage(calls[2])).toEqual([
    "src/auth.guard.ts",
    expect.stringContaining("not valid JSON"),
  ]);
  expect(getLastUserMessage(calls[2]).at(-1)).toContain(JSON.stringify(OUTPUT_SCHEMA));
  expect(failures).toEqual([]);
});

test.each(["max_tokens", "schema_enforcement_failed"])(
  "tool calls that end in %s are not run",
  async (stopReason) => {
    const { calls, failures } = await runWithReplies({ toolCalls: [LIST_FILES_CALL], stopReason });

    expect(calls.map(({ request }) => request.messages.length)).toEqual([1, 1]);
    expect(failures).toEqual([]);
  },
);

test("a paused turn is retried, because a request cannot end with an assistant message", async () => {
  const { calls, failures } = await runWithReplies({ text: "Still reading.", stopReason: "pause_turn" });

  expect(getLastUserMessage(calls[1]).at(-1)).toContain("stopped early (pause_turn)");
  expect(failures).toEqual([]);
});

test("each turn reads the previous turn from the cache", async () => {
  const { calls } = await runWithReplies({ toolCalls: [LIST_FILES_CALL] }, { toolCalls: [LIST_FILES_CALL] });
  const [, secondUsage, thirdUsage] = calls.map(({ usage }) => usage);

  expect(thirdUsage.cacheRead).toBe(secondUsage.cacheRead + secondUsage.cacheWrite);
});

test("a schema that the service cannot compile is sent once, and then moved into the cached prompt", async () => {
  const replies: ScriptedReply[] = [{ toolCalls: [LIST_FILES_CALL] }];
  const { model, runReview } = await createTestPanel({
    interceptRequest: ({ role }) => (role === "spec" ? replies.shift() : undefined),
  });
  model.rejectsOutputSchemas = true;

  expect((await runReview()).failures).toEqual([]);
  expect(model.rejectedSchemaRequests).toHaveLength(1);
  expect(model.listRoleCalls("spec")).toHaveLength(2);
  for (const { request } of model.calls) {
    expect(request.system[0].text).toContain(JSON.stringify(OUTPUT_SCHEMA));
    expect(request.output_config).toEqual({ effort: "medium" });
  }
  expect(model.calls.filter(({ usage }) => usage.cacheRead === 0)).toHaveLength(1);
});
