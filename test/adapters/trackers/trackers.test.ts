import { expect, onTestFinished, test, vi } from "vitest";
import { createTrackers } from "#/lib/adapters/trackers/tracker.ts";
import { readTrackerEnvironment } from "#/lib/server/config/trackers.ts";
import { startJira } from "#/test/fakes/trackers/jira.ts";
import { startLinear } from "#/test/fakes/trackers/linear.ts";
import { registerTrackerCleanup } from "#/test/support/trackers.ts";

const toReferences = (...ids) =>
  ids.map((id) => ({ id, project: id.split("-")[0], number: Number(id.split("-")[1]) }));

const TRACKER_DEPLOYMENTS = [
  {
    label: "Linear",
    name: "linear",
    retryDelayMinutes: 30,
    startFakeTracker: (options) => startLinear([], options),
  },
  {
    label: "Jira Cloud",
    name: "jira",
    retryDelayMinutes: 0.5,
    startFakeTracker: (options) => startJira("cloud", [], options),
  },
  {
    label: "Jira Data Center",
    name: "jira",
    retryDelayMinutes: 0.5,
    startFakeTracker: (options) => startJira("data-center", [], options),
  },
];

function advanceDate(minutes) {
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(Date.now() + minutes * 60_000);
}

test("Linear tickets are read across pages, including archived ones and excluding deleted ones", async () => {
  const issues = ["A", "B", "C", "D", "E"].flatMap((team) =>
    [1, 2, 3, 4, 5].map((number) => ({
      identifier: `${team}-${number}`,
      title: "Title",
      isArchived: team === "B",
      trashed: team === "C",
    })),
  );
  const fakeTracker = await registerTrackerCleanup(startLinear(issues));

  const ticketResults = await createTrackers({ linear: fakeTracker }).linear.readTickets(
    toReferences("A-1", "B-2", "C-3", "D-4", "E-5", "E-9"),
  );

  expect(ticketResults.map((ticketResult) => ticketResult.id ?? ticketResult)).toEqual([
    "A-1",
    "B-2",
    "not_accessible",
    "D-4",
    "E-5",
    "not_accessible",
  ]);
  expect(fakeTracker.requests).toHaveLength(2);
});

test.for(["cloud", "data-center"])(
  "Jira %s omits a missing, a moved and a restricted ticket",
  async (deployment) => {
    const fakeTracker = await registerTrackerCleanup(
      startJira(deployment, [
        { key: "SHOP-1", summary: "Refunds", description: "Within 30 days." },
        { key: "HR-7", oldKey: "SHOP-3", summary: "Salaries" },
        { key: "SHOP-4", summary: "Incident", security: { name: "Staff" } },
      ]),
    );

    expect(
      await createTrackers({ jira: fakeTracker }).jira.readTickets(
        toReferences("SHOP-1", "SHOP-2", "SHOP-3", "SHOP-4"),
      ),
    ).toEqual([
      { id: "SHOP-1", title: "Refunds", body: "Within 30 days.", isPrivate: true },
      "not_accessible",
      "moved",
      "restricted",
    ]);
  },
);

test.for(TRACKER_DEPLOYMENTS)(
  "$label: an invalid token is reported, and a rate limit blocks requests until its reset time",
  async ({ name, startFakeTracker, retryDelayMinutes }) => {
    const fakeTracker = await registerTrackerCleanup(startFakeTracker({ requestLimit: 1 }));
    const rejectedTracker = createTrackers({ [name]: { ...fakeTracker, token: "wrong" } })[name];
    expect(await rejectedTracker.testConnection()).toBe("The credentials were rejected.");
    expect(await rejectedTracker.readTickets(toReferences("A-1"))).toEqual(["credentials_rejected"]);

    const tracker = createTrackers({ [name]: fakeTracker })[name];
    expect(await tracker.testConnection()).toBeNull();
    for (const [retryDelayFraction, requestCount] of [
      [0, 4],
      [0.5, 4],
      [0.6, 5],
    ]) {
      advanceDate(retryDelayMinutes * retryDelayFraction);
      expect(await tracker.readTickets(toReferences("A-1"))).toEqual(["rate_limited"]);
      expect(fakeTracker.requests).toHaveLength(requestCount);
    }
  },
);

test.for(TRACKER_DEPLOYMENTS)(
  "$label: a redirect is not followed, and the circuit breaker stays open until a connection test succeeds",
  async ({ name, startFakeTracker }) => {
    const fakeTracker = await registerTrackerCleanup(startFakeTracker());
    const tracker = createTrackers({ [name]: fakeTracker })[name];
    fakeTracker.override = { status: 307, headers: { location: `${fakeTracker.url}/login` } };
    expect(await tracker.readTickets(toReferences("A-1"))).toEqual(["unavailable"]);

    fakeTracker.override = null;
    expect(await tracker.readTickets(toReferences("A-1"))).toEqual(["unavailable"]);
    expect(fakeTracker.requests).toHaveLength(1);
    await tracker.testConnection();
    expect(await tracker.readTickets(toReferences("A-1"))).toEqual(["not_accessible"]);
  },
);

test.for([
  { override: "hang", timeoutMs: 1, expected: "timed out after 1 ms" },
  { override: { status: 200, body: "<html>" }, expected: "not the expected API response" },
  { override: { status: 200, body: "x".repeat(5_000_000) }, expected: "exceeds 5000000 bytes" },
])("a connection test reports: $expected", async ({ override, timeoutMs, expected }) => {
  const fakeTracker = Object.assign(await registerTrackerCleanup(startLinear([])), { override });
  expect(await createTrackers({ linear: fakeTracker }, { timeoutMs }).linear.testConnection()).toContain(
    expected,
  );
});

test.for([
  [{ TRIBUNAL_JIRA_TOKEN: "a" }, "must be set together"],
  [{ TRIBUNAL_JIRA_URL: "http://jira.test", TRIBUNAL_JIRA_TOKEN: "a" }, "must start with https://"],
  [{ TRIBUNAL_JIRA_URL: "jira.test", TRIBUNAL_JIRA_TOKEN: "a" }, "must be a URL"],
  [{ TRIBUNAL_LINEAR_TOKEN: "Bearer a" }, "without spaces"],
])("the environment %j is rejected", ([env, expected]) => {
  expect(() => readTrackerEnvironment(env)).toThrow(expected);
});
