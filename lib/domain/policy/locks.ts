import { POLICY_FILE } from "./file-name.ts";
import type { LockViolation, PolicyLayerName } from "./layers.ts";

const LABEL_BY_LAYER: Record<PolicyLayerName, string> = {
  default: "the defaults",
  instance: "the instance's policy",
  account: "the account's policy",
  repository: "the repository's policy",
  file: POLICY_FILE,
};

export function describeLock(lockingLayer: LockViolation["lockedBy"]): string {
  return `is locked by locked_keys in ${LABEL_BY_LAYER[lockingLayer]}`;
}

export function describeLockViolation({ key, layer, lockedBy }: LockViolation): string {
  return `${key} ${describeLock(lockedBy)}, so its value in ${LABEL_BY_LAYER[layer]} is ignored.`;
}
