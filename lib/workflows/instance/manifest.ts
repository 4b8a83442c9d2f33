import { APP_PERMISSIONS } from "#/lib/adapters/github/permissions.ts";
import type { WebhookEventName } from "#/lib/adapters/github/webhook-events.ts";
import { hasPrivateHostname } from "#/lib/adapters/outgoing-webhooks/guard.ts";

/** GitHub always sends installation events, and rejects a manifest that lists them. */
export const APP_EVENTS: WebhookEventName[] = [
  "check_run",
  "check_suite",
  "issue_comment",
  "merge_group",
  "pull_request",
  "pull_request_review",
  "pull_request_review_comment",
  "pull_request_review_thread",
  "repository",
  "status",
];

const LOCAL_HOSTNAME_PATTERN = /^[^.:]+$|\.(local|localdomain|internal|lan|home|home\.arpa|corp|test)$/;
const LOOPBACK_HOST_PATTERN = /^127\.|^\[::1?\]$|^0\.0\.0\.0$|(^|\.)localhost$/;

export type InstanceUrls = { publicUrl: string; githubUrl: string };

export type AppManifestOptions = { name: string; organization?: string; isPublic: boolean };

export function isOnLoopback(url: string): boolean {
  return LOOPBACK_HOST_PATTERN.test(new URL(url).hostname);
}

/**
 * Returns null if `publicUrl` is unreachable from `githubUrl`. An Enterprise Server may be on the same private network.
 */
export function getWebhookUrl({ publicUrl, githubUrl }: InstanceUrls): string | null {
  const url = new URL(publicUrl);
  const isGitHubCloud = /^github\.com$|\.ghe\.com$/.test(new URL(githubUrl).hostname);
  const isUnreachable = isGitHubCloud
    ? hasPrivateHostname(url) || LOCAL_HOSTNAME_PATTERN.test(url.hostname)
    : isOnLoopback(publicUrl);
  return isUnreachable ? null : `${publicUrl}/api/github/webhook`;
}

/** The form that the browser posts to GitHub, which then asks the user to confirm the App. */
export function buildManifestForm(
  instanceUrls: InstanceUrls,
  { name, organization, isPublic }: AppManifestOptions,
  state: string,
): { action: string; manifest: string } {
  const { publicUrl, githubUrl } = instanceUrls;
  const webhookUrl = getWebhookUrl(instanceUrls);
  const ownerPath = organization ? `/organizations/${encodeURIComponent(organization)}` : "";
  return {
    action: `${githubUrl}${ownerPath}/settings/apps/new?state=${state}`,
    manifest: JSON.stringify({
      name,
      description: "Reviews pull requests with a panel of reviewers, a critic and a judge.",
      url: publicUrl,
      public: isPublic,
      redirect_url: `${publicUrl}/setup`,
      callback_urls: listOriginAliases(publicUrl).map((origin) => `${origin}/api/auth/callback/github`),
      setup_url: `${publicUrl}/setup/installed`,
      setup_on_update: true,
      default_permissions: APP_PERMISSIONS,
      // GitHub rejects `default_events` without a webhook URL.
      ...(webhookUrl && { hook_attributes: { url: webhookUrl }, default_events: APP_EVENTS }),
    }),
  };
}

/** Users open both localhost and 127.0.0.1, and GitHub requires an exact match of the callback URL. */
function listOriginAliases(origin: string): string[] {
  const aliases = ["localhost", "127.0.0.1"].map((host) =>
    origin.replace(/(?<=\/\/)(localhost|127\.0\.0\.1)(?=:|$)/, host),
  );
  return [...new Set([origin, ...aliases])];
}
