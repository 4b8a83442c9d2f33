import { afterEach, expect, test, vi } from "vitest";
import {
  buildCachedTextBlock,
  buildObjectSchema,
  buildOutputFormat,
  buildTextBlock,
  buildUserMessage,
  connectFakeModel,
  READ_FILE_TOOL,
} from "#/test/adapters/model/fixtures.ts";
import { computeBilledInputTokens } from "./index.ts";

const THOUSAND_TOKEN_TEXT = "x".repeat(4000);
const MINUTE_MS = 60_000;
const buildRoleRequest = (role, ttl?) => ({
  messages: [buildUserMessage([buildCachedTextBlock(THOUSAND_TOKEN_TEXT, ttl), buildTextBlock(role)])],
});

afterEach(() => vi.useRealTimers());

test("a prefix is written to the cache once, and read by the next request", async () => {
  const { service, callModel } = await connectFakeModel();
  expect((await callModel(buildRoleRequest("one."))).usage).toMatchObject({
    input: 1,
    cacheWrite: 1000,
    cacheRead: 0,
  });
  expect((await callModel(buildRoleRequest("two."))).usage).toMatchObject({
    input: 1,
    cacheWrite: 0,
    cacheRead: 1000,
  });
  expect(computeBilledInputTokens(service.calls)).toBe(2 + 1250 + 100);
});

test.each([
  ["model", { model: "claude-opus-5-6" }],
  ["tools", { tools: [{ ...READ_FILE_TOOL, description: "Reads" }] }],
  ["system text", { system: "Review" }],
  ["tool choice", { tool_choice: { type: "none" } }],
  ["effort", { output_config: { effort: "low" } }],
  ["output format", buildOutputFormat(buildObjectSchema({}))],
])("a change of %s is a cache miss", async (_fieldName, fields) => {
  const { callModel } = await connectFakeModel();
  await callModel({ ...buildRoleRequest("one."), tools: [READ_FILE_TOOL] });
  expect(
    (await callModel({ ...buildRoleRequest("one."), tools: [READ_FILE_TOOL], ...fields })).usage.cacheRead,
  ).toBe(0);
});

test("a change of tool choice does not invalidate the cached system text", async () => {
  const { callModel } = await connectFakeModel();
  const commonFields = { tools: [READ_FILE_TOOL], system: [buildCachedTextBlock(THOUSAND_TOKEN_TEXT)] };
  const { usage } = await callModel(commonFields);
  expect((await callModel({ ...commonFields, tool_choice: { type: "none" } })).usage.cacheRead).toBe(
    usage.cacheWrite,
  );
});

test("a short prefix is not cached", async () => {
  const { callModel } = await connectFakeModel();
  expect((await callModel({ system: [buildCachedTextBlock("x".repeat(2000))] })).usage.cacheWrite).toBe(0);
});

test.each([
  [19, 1000],
  [20, 0],
])(
  "a breakpoint %i blocks after a cache entry reads %i tokens",
  async (blockDistance, expectedCacheReadCount) => {
    const { callModel } = await connectFakeModel();
    await callModel(buildRoleRequest("one."));
    const fillerBlocks = Array(blockDistance - 1).fill(buildTextBlock("more"));
    const { usage } = await callModel({
      messages: [
        buildUserMessage([
          buildTextBlock(THOUSAND_TOKEN_TEXT),
          ...fillerBlocks,
          buildCachedTextBlock("last"),
        ]),
      ],
    });
    expect(usage).toMatchObject({
      cacheRead: expectedCacheReadCount,
      cacheWrite: 1000 + blockDistance - expectedCacheReadCount,
    });
  },
);

test.each([
  ["5m", 4, 6],
  ["1h", 59, 61],
])("a cache entry expires %s after its last use", async (ttl, minutesBeforeExpiry, minutesAfterExpiry) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { callModel } = await connectFakeModel();
  const cacheReadCounts = [];
  for (const elapsedMinutes of [0, minutesBeforeExpiry, minutesBeforeExpiry, minutesAfterExpiry]) {
    vi.setSystemTime(Date.now() + elapsedMinutes * MINUTE_MS);
    cacheReadCounts.push((await callModel(buildRoleRequest("one.", ttl))).usage.cacheRead);
  }
  expect(cacheReadCounts).toEqual([0, 1000, 1000, 0]);
});

test("a cache entry is readable only after the first response has started", async () => {
  const pendingCalls = [];
  const { service, callModel } = await connectFakeModel(
    (_request, { beginResponse }) => new Promise((reply) => pendingCalls.push({ beginResponse, reply })),
  );
  const responses = [callModel(buildRoleRequest("one.")), callModel(buildRoleRequest("two."))];
  await expect.poll(() => pendingCalls.length).toBe(2);
  await pendingCalls[0].beginResponse();
  responses.push(callModel(buildRoleRequest("six.")));
  await expect.poll(() => pendingCalls.length).toBe(3);
  for (const { reply } of pendingCalls) reply({ text: "Done" });
  await Promise.all(responses);

  expect(service.calls.map((call) => call.usage.cacheRead)).toEqual([0, 0, 1000]);
});
