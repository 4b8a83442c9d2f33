import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EnvironmentError, readEnvironment } from "#/lib/server/config/environment.ts";
import { readInstancePolicy } from "#/lib/server/config/instance-policy.ts";

function readPolicySource(policyYaml) {
  const policyPath = join(mkdtempSync(join(tmpdir(), "policy-")), "policy.yml");
  writeFileSync(policyPath, policyYaml);
  return readInstancePolicy(readEnvironment({ TRIBUNAL_POLICY_FILE: policyPath, PORT: "eighty" }).policyFile);
}

test("the instance policy file accepts operator-only keys, even if the server settings are invalid", () => {
  expect(readPolicySource("mode: decide\nmax_usd_per_month: 50\n")).toEqual({
    mode: "decide",
    max_usd_per_month: 50,
  });
  expect(readInstancePolicy(readEnvironment({}).policyFile)).toEqual({});
});

test("a missing or invalid policy file is an error, with no fallback to the defaults", () => {
  expect(() => readInstancePolicy("/no/such/policy.yml")).toThrow(EnvironmentError);
  expect(() => readPolicySource("max_usd_per_mont: 50\n")).toThrow(/line 1.*max_usd_per_month/);
});
