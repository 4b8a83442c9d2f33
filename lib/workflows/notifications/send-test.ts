import { randomUUID } from "node:crypto";
import type { WebhookAddress } from "#/lib/adapters/outgoing-webhooks/address.ts";
import { type PostResult, postWebhook } from "#/lib/adapters/outgoing-webhooks/post.ts";
import { buildMattermostBody, buildSlackBody } from "#/lib/domain/notifications/chat.ts";
import type { NotificationChannel } from "#/lib/domain/policy/channels.ts";

const TEST_EVENT = "test";

/** `scopeName` names the account or the repository that the channel belongs to. */
export function sendTestNotification(
  address: WebhookAddress,
  channelKind: NotificationChannel["kind"],
  { scopeName, sender, url }: { scopeName: string; sender: string; url: string },
  signal: AbortSignal,
): Promise<PostResult> {
  const message = {
    headline: "🔔 Test from Tribunal",
    pull: { label: scopeName, title: "", url },
    detailLines: [`${sender} sent this to check the channel.`],
  };
  const body = {
    mattermost: buildMattermostBody(message),
    slack: buildSlackBody(message),
    webhook: { event: TEST_EVENT, about: scopeName, sender },
  }[channelKind];
  return postWebhook(address, { id: randomUUID(), event: TEST_EVENT, body: JSON.stringify(body) }, signal);
}
