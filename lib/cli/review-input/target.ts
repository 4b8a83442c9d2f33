import type { Repository, WorkingCopy } from "#/lib/adapters/git/repository.ts";
import type { EffortLevel } from "#/lib/domain/policy/effort.ts";
import type { Policy } from "#/lib/domain/policy/schema.ts";
import type { PullMetadata } from "#/lib/domain/pull/pull-metadata.ts";
import type { TicketSelection } from "#/lib/domain/tickets/ticket.ts";
import type { ChangeRange } from "#/lib/engine/brief/masked-repository.ts";
import type { TicketRequest } from "#/lib/workflows/tickets/load-tickets.ts";

export type ScopeOptions = {
  C?: string; // The working directory, from the `-C` flag.
  staged?: boolean;
  untracked?: boolean;
  /** Selects all uncommitted work instead of only what is staged, and adds it to `base`. */
  uncommitted?: boolean;
  commit?: string;
  base?: string;
  head?: string;
  spec?: string;
  task?: string;
  budget?: number; // The maximum number of tokens of code outside the diff.
  effort?: EffortLevel;
};

/** The change that the command-line arguments select. */
export type ReviewTarget = {
  repository: Repository;
  range: ChangeRange;
  pullMetadata: PullMetadata;
  /** The commit that policy, guidelines and skills come from. */
  rulesCommit: string | null;
  loadTickets(options: Pick<TicketRequest, "getTrackers"> & { policy: Policy }): Promise<TicketSelection>;
  /** The paths of untracked files, which are excluded from the change. */
  untrackedPaths: string[];
  /** The number of files with edits in the working tree that the scope excludes. */
  excludedEditCount: number;
  /** The local working copy, or null for a pull request. */
  workingCopy: WorkingCopy | null;
};
