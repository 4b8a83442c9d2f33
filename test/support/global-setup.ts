import isolateTestEnvironment from "./isolate.ts";
import { PROCESS_TUNING_ENV } from "./process-tuning.ts";

/** Prepares the environment that the workers of vitest and Playwright inherit. Returns the teardown function. */
export default function setUpTestRun(): () => void {
  Object.assign(process.env, PROCESS_TUNING_ENV);
  return isolateTestEnvironment();
}
