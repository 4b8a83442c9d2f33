import { expect, test } from "vitest";
import { detectApiLag } from "#/lib/domain/pull/api-lag.ts";

const NOW = new Date("2027-01-01T00:10:00Z");
const PULL_SNAPSHOT = {
  head: "b",
  commits: [{ sha: "a" }, { sha: "b" }],
  updatedAt: new Date("2027-01-01T00:09:00Z"),
  comments: [{ id: 1 }],
  reviews: [],
  threads: [],
};

const createDelivery = (action, payload, ageSeconds = 0) => ({
  action,
  payload,
  receivedAt: new Date(NOW - ageSeconds * 1000),
});
const createPushDelivery = (sha, minutesAndSeconds, ageSeconds) =>
  createDelivery(
    "synchronize",
    { pull_request: { head: { sha }, updated_at: `2027-01-01T00:${minutesAndSeconds}Z` } },
    ageSeconds,
  );
const buildExpectedLag = (delaySeconds, isSnapshotUsable) => ({
  retryAt: new Date(NOW.getTime() + delaySeconds * 1000),
  isSnapshotUsable,
});

test.each([
  ["a 404 just after a delivery", [createPushDelivery("b", "09:00")], null, buildExpectedLag(1, false)],
  ["a 404 after 8 seconds", [createPushDelivery("b", "09:00", 8)], null, buildExpectedLag(8, false)],
  ["a 404 after a minute", [createPushDelivery("b", "09:00", 60)], null, null],
  ["a 404 with no delivery", [], null, null],
  ["the head in the webhook payload", [createPushDelivery("b", "09:00")], PULL_SNAPSHOT, null],
  ["an older head", [createPushDelivery("c", "09:59")], PULL_SNAPSHOT, buildExpectedLag(1, false)],
  [
    "another head with the same timestamp",
    [createPushDelivery("c", "09:00")],
    PULL_SNAPSHOT,
    buildExpectedLag(1, true),
  ],
  ["a late delivery of an ancestor", [createPushDelivery("a", "09:00")], PULL_SNAPSHOT, null],
  ["a late delivery from before a force-push", [createPushDelivery("x", "08:00")], PULL_SNAPSHOT, null],
  ["a comment in the snapshot", [createDelivery("created", { comment: { id: 1 } })], PULL_SNAPSHOT, null],
  [
    "a comment missing from the snapshot",
    [createDelivery("created", { comment: { id: 2 } })],
    PULL_SNAPSHOT,
    buildExpectedLag(1, true),
  ],
  ["a deleted comment", [createDelivery("deleted", { comment: { id: 2 } })], PULL_SNAPSHOT, null],
])("detectApiLag returns the expected result for %s", (_name, deliveries, snapshot, expected) => {
  expect(detectApiLag(deliveries, snapshot, NOW)).toEqual(expected);
});
