import { matchesPattern, type RequestPattern } from "#/test/fakes/github/http/request-interceptor.ts";
import type { LoggedRequest } from "#/test/fakes/github/index.ts";
import type { ScriptControls, ScriptedReply } from "#/test/fakes/model/index.ts";
import type { TestDeployment } from "./deployment.ts";

export type ModelRole =
  | "robustness"
  | "standards"
  | "combined"
  | "critic"
  | "judge"
  | "recheck"
  | "assessor"
  | "fixer"
  | "inspector";
export type WriteName = keyof typeof WRITE_PATTERNS;

export const WRITE_PATTERNS = {
  "new check": { method: "POST", path: /check-runs$/ },
  "check's result": { path: /check-runs/, body: /"completed"/ },
  "new comment": { method: "POST", path: /issues\/\d+\/comments$/ },
  "summary's edit": { method: "PATCH", path: /issues\/comments/ },
  review: { method: "POST", path: /reviews$/ },
  replies: { body: /addPullRequestReviewThreadReply/ },
  submission: { method: "POST", path: /reviews\/\d+\/events$/ },
  dismissal: { method: "PUT", path: /dismissals$/ },
  reaction: { body: /addReaction/ },
  resolution: { body: /resolveReviewThread/ },
  blob: { method: "POST", path: /git\/blobs$/ },
  commit: { method: "POST", path: /git\/commits$/ },
  push: { body: /updateRefs/ },
  merge: { method: "PUT", path: /merge$/ },
} satisfies Record<string, RequestPattern>;

export const GIT_FETCH_PATTERN = { method: "POST", path: /git-upload-pack$/ };

/**
 * Blocks the first request that matches `pattern` while `injectFault` runs. Returns a function that removes the hook.
 */
export function registerRequestHook(
  { github }: TestDeployment,
  pattern: RequestPattern,
  injectFault: (request: LoggedRequest) => unknown,
) {
  const removeHook = github.onRequest((request) => {
    if (!matchesPattern(pattern, request)) return;
    removeHook();
    return injectFault(request);
  });
  return removeHook;
}

/** Like `registerRequestHook`, but blocks the last turn of `role`, so that earlier responses are at risk of loss. */
export function registerRoleHook(
  { modelHooks }: TestDeployment,
  role: ModelRole,
  injectFault: (controls: ScriptControls) => Promise<ScriptedReply | undefined>,
) {
  const removeHook = () => void modelHooks.delete(handleModelRequest);
  async function handleModelRequest(
    request: { role: string; fields: string[]; turn: number },
    controls: ScriptControls,
  ) {
    if (request.role !== role || (request.fields.includes("robustness") && request.turn === 1))
      return undefined;
    removeHook();
    return injectFault(controls);
  }
  modelHooks.add(handleModelRequest);
  return removeHook;
}
