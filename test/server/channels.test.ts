import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EnvironmentError, readEnvironment } from "#/lib/server/config/environment.ts";
import { createRuntime } from "#/lib/server/runtime.ts";

const WEBHOOK_CHANNEL = "{ name: my-flows, kind: webhook }";
const URL_VARIABLE = "TRIBUNAL_CHANNEL_MY_FLOWS_URL";

test.each([
  ["no URL", WEBHOOK_CHANNEL, {}, `${URL_VARIABLE} must be the http or https URL`],
  [
    "a URL with no scheme",
    WEBHOOK_CHANNEL,
    { [URL_VARIABLE]: "127.0.0.1/hidden" },
    `${URL_VARIABLE} must be the http or https URL`,
  ],
  [
    "a password in its URL",
    WEBHOOK_CHANNEL,
    { [URL_VARIABLE]: "http://me:hidden@127.0.0.1/" },
    "user name or a password",
  ],
  [
    "no secret",
    WEBHOOK_CHANNEL,
    { [URL_VARIABLE]: "http://127.0.0.1/hidden" },
    "TRIBUNAL_CHANNEL_MY_FLOWS_SECRET must be set",
  ],
  ["a duplicate name", `${WEBHOOK_CHANNEL}, { name: My_Flows, kind: slack }`, {}, "duplicate channel name"],
  ["a misspelt key", "{ name: team, kind: slack, event: merged }", {}, "events"],
])(
  "a channel with %s prevents startup, and the error omits the URL",
  async (_name, channelsYaml, env, expectedMessage) => {
    const directory = mkdtempSync(join(tmpdir(), "channels-"));
    const pathEnv = {
      TRIBUNAL_POLICY_FILE: join(directory, "policy.yml"),
      TRIBUNAL_DATA_DIR: join(directory, "data"),
    };
    writeFileSync(pathEnv.TRIBUNAL_POLICY_FILE, `notify: [${channelsYaml}]\n`);

    const error = await createRuntime(readEnvironment({ ...env, ...pathEnv })).catch(
      (thrownError) => thrownError,
    );
    expect(error).toBeInstanceOf(EnvironmentError);
    expect(error.message).toContain(expectedMessage);
    expect(error.message).not.toContain("hidden");
    expect(existsSync(pathEnv.TRIBUNAL_DATA_DIR)).toBe(false);
  },
);
