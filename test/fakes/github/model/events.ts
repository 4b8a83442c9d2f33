import type {
  Account,
  CheckRun,
  CheckSuite,
  CommitStatus,
  Installation,
  IssueComment,
  Label,
  MergeGroup,
  Permissions,
  Pull,
  Repository,
  Review,
  ReviewComment,
  Team,
  Thread,
} from "./entities.ts";

/** The webhooks that the fake sends. After adding one, regenerate the schemas. */
export const ACTIONS_BY_EVENT = {
  github_app_authorization: ["revoked"],
  installation: ["created", "deleted", "new_permissions_accepted", "suspend", "unsuspend"],
  installation_repositories: ["added", "removed"],
  installation_target: ["renamed"],
  repository: ["renamed", "transferred", "archived"],
  pull_request: [
    "opened",
    "synchronize",
    "edited",
    "ready_for_review",
    "converted_to_draft",
    "closed",
    "reopened",
    "labeled",
    "unlabeled",
    "review_requested",
    "review_request_removed",
    "enqueued",
    "dequeued",
  ],
  merge_group: ["checks_requested", "destroyed"],
  pull_request_review: ["submitted", "dismissed"],
  pull_request_review_comment: ["created", "edited"],
  pull_request_review_thread: ["resolved", "unresolved"],
  issue_comment: ["created", "edited", "deleted"],
  check_run: ["created", "completed", "rerequested", "requested_action"],
  check_suite: ["completed", "rerequested"],
  status: [undefined],
} as const;

/** Returns whether an App with `permissions` receives `event`. `merge_group` requires `merge_queues`. */
export function isSubscribed(permissions: Permissions, event: string): boolean {
  return event !== "merge_group" || "merge_queues" in permissions;
}

interface EntitiesByEventName {
  github_app_authorization: unknown;
  installation: { installation: Installation };
  installation_repositories: { installation: Installation; repository: Repository };
  installation_target: { installation: Installation };
  repository: { repository: Repository };
  pull_request: { pull: Pull; label?: Label; reviewer?: Account | Team };
  merge_group: { pull: Pull; group: MergeGroup };
  pull_request_review: { review: Review };
  pull_request_review_comment: { comment: ReviewComment };
  pull_request_review_thread: { thread: Thread };
  issue_comment: { comment: IssueComment };
  check_run: { run: CheckRun };
  check_suite: { suite: CheckSuite };
  status: { repository: Repository; status: CommitStatus };
}

export type GitHubEvent = {
  [Name in keyof EntitiesByEventName]: EntitiesByEventName[Name] & {
    name: Name;
    action: (typeof ACTIONS_BY_EVENT)[Name][number];
    sender: Account;
    /** Extra fields that are copied into the payload unchanged. */
    extraPayloadFields?: object;
  };
}[keyof EntitiesByEventName];
