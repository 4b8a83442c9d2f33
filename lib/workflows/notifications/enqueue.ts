import type { Tx } from "#/db/database.ts";
import { insertNotification, type NewNotification } from "#/db/queries/notifications.ts";
import { updatePull } from "#/db/queries/pulls.ts";
import type { JobQueue } from "#/lib/adapters/queue/index.ts";
import { maskStrings } from "#/lib/adapters/secret-scanning/mask-strings.ts";
import type { PullEvaluation } from "#/lib/domain/desired-state/evaluation.ts";
import { buildMattermostBody, buildSlackBody, type ChatMessage } from "#/lib/domain/notifications/chat.ts";
import { listNewNotificationEvents, type NotificationEvent } from "#/lib/domain/notifications/events.ts";
import type { ChatEvent, NotificationChannel } from "#/lib/domain/policy/channels.ts";
import type { PullState } from "#/lib/domain/pull/pull-state.ts";

const HEADLINES_BY_EVENT: Record<ChatEvent, string> = {
  review_started: "📝 Review started",
  author_replied: "💬 Reply received",
  review_posted: "📋 Review posted",
  review_received: "📬 Review received",
  responded: "🛠️ Responded",
  approved: "✅ Approved",
  merged: "🎉 Merged",
  needs_a_person: "⚠️ Needs attention",
  monthly_limit: "💸 Monthly spending limit",
};

/**
 * Enqueues notifications for each new event. Events are recorded even without a channel, so that a channel added
 * later does not receive past events.
 */
export async function enqueueNotifications(
  tx: Tx,
  jobs: JobQueue,
  pullState: PullState,
  evaluation: PullEvaluation,
): Promise<void> {
  const { id: pullId, notifiedEventKeys } = pullState.pull;
  const newEvents = listNewNotificationEvents(pullState, evaluation);
  if (newEvents.length === 0) return;
  await updatePull(tx, pullId, {
    notifiedEventKeys: [...notifiedEventKeys, ...newEvents.map(({ key }) => key)],
  });

  for (const notificationEvent of newEvents) {
    for (const channel of pullState.policy.notify) {
      const content = await buildNotificationBody(channel, notificationEvent, pullState);
      if (!content) continue;
      const recipient = { channel: channel.name, layer: pullState.sources.notify };
      await enqueueNotification(tx, jobs, { pullId, key: notificationEvent.key, ...recipient, ...content });
    }
  }
}

/** Does nothing if the pull request already has a notification with this `key` for `channel`. */
export async function enqueueNotification(
  tx: Tx,
  jobs: JobQueue,
  { body, ...columns }: Omit<NewNotification, "body"> & { body: object },
): Promise<void> {
  const id = await insertNotification(tx, { ...columns, body: JSON.stringify(body) });
  if (id) await jobs.enqueue(tx, "notify", id);
}

export function buildChatBody(
  channelKind: "slack" | "mattermost",
  event: ChatEvent,
  link: ChatMessage["pull"],
  detailLines: string[],
): object {
  const message = { headline: HEADLINES_BY_EVENT[event], pull: link, detailLines };
  return channelKind === "slack" ? buildSlackBody(message) : buildMattermostBody(message);
}

async function buildNotificationBody(
  { kind, events }: NotificationChannel,
  notificationEvent: NotificationEvent,
  { snapshot }: PullState,
): Promise<{ event: string; body: object } | null> {
  const { event, detailLines } = notificationEvent;
  if (events && !events.includes(event)) return null;
  if (kind === "webhook") {
    const payload = await maskStrings(notificationEvent.buildPayload?.());
    return payload ? { event: payload.event, body: payload } : null;
  }
  const { repository, number, title, url } = snapshot;
  const label = `${repository.owner}/${repository.name}#${number}`;
  const maskedContent = await maskStrings({ link: { label, title, url }, detailLines });
  return { event, body: buildChatBody(kind, event, maskedContent.link, maskedContent.detailLines) };
}
