import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import { type Environment, readEnvironment } from "#/lib/server/config/environment.ts";
import { readInstancePolicy } from "#/lib/server/config/instance-policy.ts";
import type { SmokeSettings } from "./settings.ts";

/**
 * Creates the environment of a temporary instance in `dataDirectory`. The instance has no webhook secret, and sweeps on
 * demand. Only the model settings are copied from the operator's policy.
 */
export function createSmokeEnvironment(
  { variables, repository, maxUsd }: SmokeSettings,
  dataDirectory: string,
  mergeLabel: string,
): Environment {
  const { model, role_models, fallback_model, model_prices } = readInstancePolicy(
    readEnvironment(variables).policyFile,
  );
  const smokePolicy: Partial<Policy> = {
    ...{ model, role_models, fallback_model, model_prices },
    mode: "decide",
    quiet_seconds: 0,
    // With P2 findings only, every complete review passes, whatever else the model finds.
    severity_rules: [{ path: ["**"], cap: "P2" }],
    inline_p2: true,
    fix_on_request: true,
    merge: true,
    merge_label: mergeLabel,
    expect_ci: false,
    ci_wait_seconds: 0,
    max_usd_per_iteration: maxUsd,
    max_usd_per_pull: maxUsd,
  };
  const policyFile = join(dataDirectory, "policy.json");
  writeFileSync(policyFile, JSON.stringify(smokePolicy));
  return readEnvironment({
    LOG_LEVEL: "warn",
    ...variables,
    DATABASE_URL: undefined,
    GITHUB_WEBHOOK_SECRET: undefined,
    TRIBUNAL_DATA_DIR: dataDirectory,
    TRIBUNAL_POLICY_FILE: policyFile,
    TRIBUNAL_ALLOWED_ACCOUNTS: repository.owner,
    TRIBUNAL_SWEEP_SECONDS: "86400",
    TRIBUNAL_DRAIN_SECONDS: "0",
  });
}
