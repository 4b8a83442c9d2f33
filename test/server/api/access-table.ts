/** "allowed", or the status of a denial: 401 if not signed in, 404 if the resource is not visible, otherwise 403. */
type AccessOutcome = "allowed" | 401 | 403 | 404;

export const USER_ROLES = [
  "anonymous",
  "reader",
  "writer",
  "admin",
  "other-admin",
  "unaffiliated",
  "owner",
] as const;

type OutcomeByRole = Record<(typeof USER_ROLES)[number], AccessOutcome>;

const buildAccessRow = (...outcomes: AccessOutcome[]) =>
  Object.fromEntries(USER_ROLES.map((role, index) => [role, outcomes[index]])) as OutcomeByRole;

// The repository is public. `other-admin` is an admin in another account. `unaffiliated` and the instance's `owner`
// have no role on GitHub.
const ANYONE_OUTCOMES = buildAccessRow(
  "allowed",
  "allowed",
  "allowed",
  "allowed",
  "allowed",
  "allowed",
  "allowed",
);
const SIGNED_IN_OUTCOMES = buildAccessRow(
  401,
  "allowed",
  "allowed",
  "allowed",
  "allowed",
  "allowed",
  "allowed",
);
const READER_OUTCOMES = buildAccessRow(401, "allowed", "allowed", "allowed", 404, 404, 404);
const WRITER_OUTCOMES = buildAccessRow(401, 403, "allowed", "allowed", 404, 404, 404);
const ADMIN_OUTCOMES = buildAccessRow(401, 403, 403, "allowed", 404, 404, 404);
const ACCOUNT_READER_OUTCOMES = buildAccessRow(401, "allowed", "allowed", "allowed", 404, 404, "allowed");
const ACCOUNT_ADMIN_OUTCOMES = buildAccessRow(401, 403, 403, "allowed", 404, 404, "allowed");
const OWNER_OUTCOMES = buildAccessRow(401, 403, 403, 403, 403, 403, "allowed");
const SETUP_LINK_OUTCOMES = buildAccessRow(403, 403, 403, 403, 403, 403, 403);

export const OUTCOMES_BY_ACCESS_LEVEL = {
  SETUP_LINK: SETUP_LINK_OUTCOMES,
  ANYONE: ANYONE_OUTCOMES,
  SIGNED_IN: SIGNED_IN_OUTCOMES,
  READERS: READER_OUTCOMES,
  WRITERS: WRITER_OUTCOMES,
  ADMINS: ADMIN_OUTCOMES,
  ACCOUNT_READERS: ACCOUNT_READER_OUTCOMES,
  ACCOUNT_ADMINS: ACCOUNT_ADMIN_OUTCOMES,
  OWNER: OWNER_OUTCOMES,
};

/**
 * The access level of each route. Derive each entry from the docs, never from the handler's code. The test fills in
 * repositoryId, pullId and accountId, and sets every other parameter to 1.
 */
export const ACCESS_LEVEL_BY_ROUTE: Record<string, keyof typeof OUTCOMES_BY_ACCESS_LEVEL> = {
  // Users
  "GET /me": "SIGNED_IN",
  "GET /events": "SIGNED_IN",
  "GET /tokens": "SIGNED_IN",
  "POST /tokens": "SIGNED_IN",
  "DELETE /tokens/{tokenId}": "SIGNED_IN",

  // Lists
  "GET /inbox": "SIGNED_IN",
  "GET /inbox/count": "SIGNED_IN",
  "GET /pulls": "SIGNED_IN",
  "GET /repository-names": "SIGNED_IN",

  // Pull requests
  "GET /repos/{owner}/{repo}/pulls/{number}": "READERS",
  "GET /repos/{owner}/{repo}/review-status": "READERS",
  "GET /pulls/{pullId}": "READERS",
  "GET /pulls/{pullId}/iterations/{iteration}": "READERS",
  "GET /pulls/{pullId}/iterations/{iteration}/transcript": "READERS",
  "GET /pulls/{pullId}/iterations/{iteration}/commits/{index}": "READERS",
  "GET /pulls/{pullId}/files": "READERS",
  "GET /pulls/{pullId}/diff": "READERS",
  "GET /pulls/{pullId}/report": "READERS",
  "GET /pulls/{pullId}/texts/{key}": "READERS",

  // Actions
  "GET /pulls/{pullId}/holds": "READERS",
  "POST /pulls/{pullId}/acts": "WRITERS",
  "POST /pulls/{pullId}/acts/preview": "WRITERS",

  // Activity
  "GET /audit": "SIGNED_IN",
  "GET /deliveries": "SIGNED_IN",
  "GET /jobs": "SIGNED_IN",
  "GET /notifications": "SIGNED_IN",
  "POST /jobs/retry": "OWNER",
  "POST /pulls/{pullId}/deliveries/{deliveryId}/retry": "WRITERS",
  "POST /pulls/{pullId}/jobs/retry": "WRITERS",
  "POST /pulls/{pullId}/notifications/{notificationId}/retry": "WRITERS",

  // Repositories
  "GET /repositories": "SIGNED_IN",
  "POST /repositories/bulk": "SIGNED_IN",
  "GET /repositories/{repositoryId}": "READERS",
  "POST /repositories/{repositoryId}/connect": "ADMINS",
  "POST /repositories/{repositoryId}/pause": "ADMINS",
  "POST /repositories/{repositoryId}/resume": "ADMINS",
  "POST /repositories/{repositoryId}/disconnect": "ADMINS",
  "POST /repositories/{repositoryId}/trial": "ADMINS",
  "POST /repositories/{repositoryId}/trial/stop": "ADMINS",
  "GET /repositories/{repositoryId}/trial": "READERS",
  "GET /repositories/{repositoryId}/trial/candidates": "ADMINS",

  // Policy
  "GET /policy/schema.json": "ANYONE",
  "GET /repositories/{repositoryId}/policy": "READERS",
  "PUT /repositories/{repositoryId}/policy": "ADMINS",
  "POST /repositories/{repositoryId}/policy/replay": "ADMINS",
  "GET /repositories/{repositoryId}/policy/versions": "READERS",
  "POST /repositories/{repositoryId}/policy/versions/{versionId}/restore": "ADMINS",
  "GET /accounts/{accountId}/policy": "ACCOUNT_READERS",
  "PUT /accounts/{accountId}/policy": "ACCOUNT_ADMINS",
  "POST /accounts/{accountId}/policy/replay": "ACCOUNT_ADMINS",
  "GET /accounts/{accountId}/policy/overrides": "ACCOUNT_READERS",
  "GET /accounts/{accountId}/policy/versions": "ACCOUNT_READERS",
  "POST /accounts/{accountId}/policy/versions/{versionId}/restore": "ACCOUNT_ADMINS",

  // Findings and insights
  "GET /findings": "SIGNED_IN",
  "GET /findings/export": "SIGNED_IN",
  "GET /insights": "SIGNED_IN",

  // Lessons
  "GET /lessons": "SIGNED_IN",
  "GET /lessons/counts": "SIGNED_IN",
  "POST /repositories/{repositoryId}/lessons": "WRITERS",
  "POST /repositories/{repositoryId}/lessons/{lessonId}/accept": "WRITERS",
  "PATCH /repositories/{repositoryId}/lessons/{lessonId}": "WRITERS",
  "DELETE /repositories/{repositoryId}/lessons/{lessonId}": "WRITERS",
  "POST /accounts/{accountId}/lessons": "ACCOUNT_ADMINS",
  "PATCH /accounts/{accountId}/lessons/{lessonId}": "ACCOUNT_ADMINS",
  "DELETE /accounts/{accountId}/lessons/{lessonId}": "ACCOUNT_ADMINS",

  // The instance
  "GET /instance": "OWNER",
  "PATCH /instance/app": "OWNER",
  "PUT /instance/model": "OWNER",
  "PUT /instance/model-key": "OWNER",
  "POST /instance/model-key/test": "OWNER",
  "GET /instance/trackers": "OWNER",
  "PUT /instance/trackers/linear": "OWNER",
  "PUT /instance/trackers/jira": "OWNER",
  "DELETE /instance/trackers/{tracker}": "OWNER",
  "POST /instance/trackers/{tracker}/test": "OWNER",
  "PUT /instance/tracker-accounts": "OWNER",
  "PUT /instance/limits": "OWNER",
  "PUT /instance/accounts/{accountId}/limits": "OWNER",
  "POST /instance/allowed-accounts": "OWNER",
  "DELETE /instance/allowed-accounts/{name}": "OWNER",
  "PUT /instance/allowed-hosts": "OWNER",
  "POST /instance/app/manifest": "SETUP_LINK",
  "POST /instance/app/conversion": "SETUP_LINK",
  "POST /instance/owner": "SETUP_LINK",
  "POST /installations/{installationId}/confirmation": "SIGNED_IN",
  "GET /accounts/{accountId}/channels": "ACCOUNT_ADMINS",
  "PUT /accounts/{accountId}/channels/{name}": "ACCOUNT_ADMINS",
  "DELETE /accounts/{accountId}/channels/{name}": "ACCOUNT_ADMINS",
  "POST /accounts/{accountId}/channels/{name}/test": "ACCOUNT_ADMINS",
  "POST /accounts/{accountId}/channels/{name}/validate": "ACCOUNT_ADMINS",
  "GET /repositories/{repositoryId}/channels": "ADMINS",
  "POST /repositories/{repositoryId}/channels/{name}/validate": "ADMINS",
  "PUT /repositories/{repositoryId}/channels/{name}": "ADMINS",
  "DELETE /repositories/{repositoryId}/channels/{name}": "ADMINS",
  "POST /repositories/{repositoryId}/channels/{name}/test": "ADMINS",
};
