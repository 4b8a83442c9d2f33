import { SMALL_PANEL_POLICY, startTestApp } from "#/test/scenarios/test-app.ts";
import { UNCHECKED_INPUT_DEFECT } from "./changes.ts";

/** Starts a test app with one reviewer, which reports a P0 in `UNSAFE_FILES`. */
export function startSmallPanelApp({ policy, ...options }: Parameters<typeof startTestApp>[0] = {}) {
  return startTestApp({
    defects: [{ ...UNCHECKED_INPUT_DEFECT, reviewer: "robustness" }],
    policy: { ...SMALL_PANEL_POLICY, ...policy },
    ...options,
  });
}
