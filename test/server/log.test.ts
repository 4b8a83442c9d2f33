import { generateKeyPairSync } from "node:crypto";
import { DrizzleQueryError } from "drizzle-orm";
import { expect, test } from "vitest";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { createLog, listConfiguredSecrets } from "#/lib/server/observability/log.ts";

const SECRET_KEY = 'a secret key with "quotes" and more than 32 characters';
const PRIVATE_KEY_PEM = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({
  type: "pkcs8",
  format: "pem",
});

function captureLogLine(fields: object, message: string) {
  const lines: string[] = [];
  const secrets = new Set(listConfiguredSecrets(readEnvironment({ TRIBUNAL_SECRET_KEY: SECRET_KEY }).server));
  createLog("info", secrets, { write: (line) => lines.push(line) }).warn(fields, message);
  expect(lines).toEqual([expect.stringMatching(/^\{.*\}\n$/)]);
  return lines[0];
}

test.each([
  [SECRET_KEY, "and more than 32"],
  [`ghs_${"aB3".repeat(12)}`, "aB3aB3"],
  [`trb_${"aB3".repeat(14)}`, "aB3aB3"],
  [`sk-ant-api03-${"aB3".repeat(12)}`, "aB3aB3"],
  [`Authorization: Basic ${"aB3".repeat(8)}==`, "aB3aB3"],
  ["eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOjF9.aB3aB3", "aB3aB3"],
  ["postgres://app:hunter2@db/app", "hunter2"],
  [PRIVATE_KEY_PEM, PRIVATE_KEY_PEM.split("\n")[2]],
])("secret %# is masked in a message, a field and a cause", (text, secret) => {
  const error = new Error("It failed", { cause: new Error(`Given ${text}`) });
  const line = captureLogLine({ err: error, nested: [{ text }] }, `Given ${text}`);
  expect(line).not.toContain(secret);
  expect(JSON.parse(line)).toMatchObject({
    level: "warn",
    time: expect.stringMatching(/^\d{4}-/),
    err: { message: "It failed", cause: { message: expect.stringContaining("[masked secret]") } },
  });
});

test("a logged error retains its query, code and stack, and omits attached values and requests", () => {
  const cause = Object.assign(new Error("duplicate key"), {
    code: "23505",
    request: { body: "private text" },
  });
  const line = captureLogLine(
    { err: new DrizzleQueryError("insert into notes", ["private\n    at text"], cause) },
    "Failed",
  );
  expect(line).not.toMatch(/private|at text/);
  expect(JSON.parse(line).err).toMatchObject({
    message: "Failed query: insert into notes",
    stack: expect.stringContaining("log.test.ts"),
    cause: { code: "23505" },
  });
});

test("listConfiguredSecrets includes tracker tokens", () => {
  const trackers = { linear: { token: "linear-token" }, jira: { token: "jira-token" } };
  expect(listConfiguredSecrets({}, { app: {}, trackers })).toEqual(["linear-token", "jira-token"]);
});
