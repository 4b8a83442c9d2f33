import type { SpendingLimits } from "#/lib/domain/policy/limits.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";

export type ConnectionEventKind = "connected" | "paused" | "resumed" | "disconnected";

export type AccountRow = {
  id: number;
  login: string;
  /**
   * The allowlist entry that admitted the account. It stays bound to this id, so reusing a freed login grants no
   * access.
   */
  allowlistEntry: string | null;
  /** Null once the App is uninstalled. */
  installationId: number | null;
  suspended: boolean; // A table column: whether the installation is suspended on GitHub.
  /** The spending limits that the instance's owner set. They are part of the account's policy layer. */
  limits: SpendingLimits;
  /** The installation's permissions, such as `{ checks: "write" }`. Null until a sweep has loaded them. */
  permissions: Record<string, string> | null;
  /** When the installation's GitHub rate limit resets. Syncs and sweeps send no requests for it until then. */
  rateLimitedUntil: Date | null;
};

export type RepositoryRow = {
  id: number;
  accountId: number;
  owner: string;
  name: string;
  /** Pull requests opened before this time are the backlog, which is reviewed only on request. */
  connectedAt: Date;
  /** When the repository was removed from the installation or archived. */
  removedAt: Date | null;
  /** When an admin first configured the repository's mode and options. */
  configuredAt: Date | null;
  /** When an admin paused the repository. Like `disconnectedAt`, it is never cleared by a sweep. */
  pausedAt: Date | null;
  disconnectedAt: Date | null;
  lastEventAt: Date | null;
  /** The last valid `.tribunal.yml`, which applies while the file is invalid. */
  policyFile: Partial<Policy>;
  /** The errors in the last loaded policy file, and the path of a file with a similar name. */
  policyProblems: string[];
  misnamedPolicyPath: string | null;
};
