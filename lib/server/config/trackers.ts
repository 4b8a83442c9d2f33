import {
  LINEAR_URL,
  type TrackerEnvironment,
  trackerTokenSchema,
  trackerUrlSchema,
} from "#/lib/adapters/trackers/config.ts";
import {
  EnvironmentError,
  type EnvironmentVariables,
  optionalTextSchema,
  parseVariables,
} from "./variables.ts";

export function readTrackerEnvironment(env: EnvironmentVariables): TrackerEnvironment {
  const {
    TRIBUNAL_LINEAR_URL: linearUrl,
    TRIBUNAL_LINEAR_TOKEN: linearToken,
    TRIBUNAL_JIRA_URL: jiraUrl,
    TRIBUNAL_JIRA_TOKEN: jiraToken,
    TRIBUNAL_JIRA_EMAIL: email = null,
    TRIBUNAL_TRACKER_ACCOUNTS: accountLoginsText = "",
  } = parseVariables(env, {
    TRIBUNAL_LINEAR_URL: trackerUrlSchema.default(LINEAR_URL),
    TRIBUNAL_LINEAR_TOKEN: trackerTokenSchema.optional(),
    TRIBUNAL_JIRA_URL: trackerUrlSchema.optional(),
    TRIBUNAL_JIRA_TOKEN: trackerTokenSchema.optional(),
    TRIBUNAL_JIRA_EMAIL: optionalTextSchema,
    TRIBUNAL_TRACKER_ACCOUNTS: optionalTextSchema,
  });
  if (Boolean(jiraUrl) !== Boolean(jiraToken))
    throw new EnvironmentError("TRIBUNAL_JIRA_URL and TRIBUNAL_JIRA_TOKEN must be set together.");
  return {
    configs: {
      ...(linearToken && { linear: { url: linearUrl, token: linearToken } }),
      ...(jiraUrl && jiraToken && { jira: { url: jiraUrl, token: jiraToken, email } }),
    },
    linearUrl,
    accounts: accountLoginsText.toLowerCase().match(/[^\s,@]+/g) ?? [],
  };
}
