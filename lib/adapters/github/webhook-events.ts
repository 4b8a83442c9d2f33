import type { EmitterWebhookEvent, EmitterWebhookEventName } from "@octokit/webhooks";

/** The value of the X-GitHub-Event header. */
export type WebhookEventName = EmitterWebhookEvent["name"];

/** Returns whether a delivery matches one of `names`, each an event or `event.action`. */
export function matchesEvent(
  { event, action }: { event: string; action?: string | null },
  names: EmitterWebhookEventName[],
): boolean {
  return names.some((name) => name === event || name === `${event}.${action}`);
}
