import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SETTING_NAME_PATTERN =
  /^(ANTHROPIC_|AWS_|GOOGLE_|CLOUD_ML_|OPENAI_|GITHUB_|GH_|TRIBUNAL_|(DATABASE_URL|PORT|HOST|LOG_LEVEL)$)/;

/** Prevents cloud SDKs from requesting missing credentials from the instance metadata service. */
export const NO_CLOUD_METADATA_ENV = { AWS_EC2_METADATA_DISABLED: "true", METADATA_SERVER_DETECTION: "none" };

/** Removes the developer's Tribunal variables and sets a new TMPDIR. Returns a function that deletes that directory. */
export default function isolateTestEnvironment(): () => void {
  for (const name of Object.keys(process.env)) if (SETTING_NAME_PATTERN.test(name)) delete process.env[name];
  Object.assign(process.env, NO_CLOUD_METADATA_ENV);
  const temporaryDirectory = realpathSync(mkdtempSync(join(tmpdir(), "tribunal-test-")));
  process.env.TMPDIR = temporaryDirectory;
  return () => rmSync(temporaryDirectory, { recursive: true, force: true });
}
