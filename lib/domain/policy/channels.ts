import * as z from "zod";
import { createEnumSchema, createListSchema } from "./fields.ts";

export const CHAT_EVENTS = [
  "review_started",
  "author_replied",
  "review_posted",
  "review_received",
  "responded",
  "approved",
  "merged",
  "needs_a_person",
  "monthly_limit",
] as const;

export type ChatEvent = (typeof CHAT_EVENTS)[number];

/** A channel has no URL here, because the URL is a secret and a policy is displayed and stored unencrypted. */
export const channelSchema = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z][a-z0-9_-]{0,39}$/i, { error: "must be a short name of letters, digits, - and _" }),
  kind: createEnumSchema(["mattermost", "slack", "webhook"]),
  events: createListSchema(createEnumSchema(CHAT_EVENTS)).optional(),
});

export const channelsSchema = createListSchema(channelSchema).refine(
  (channels) => new Set(channels.map(({ name }) => normalizeChannelName(name))).size === channels.length,
  { error: "contains a duplicate channel name; names are case-insensitive, and - equals _" },
);

export type NotificationChannel = z.infer<typeof channelSchema>;

/** Normalizes `channelName` for comparison: names are case-insensitive, and `-` equals `_`. */
export function normalizeChannelName(channelName: string): string {
  return channelName.toLowerCase().replaceAll("-", "_");
}

export function getChannelVariableName(channelName: string, suffix: "URL" | "secret"): string {
  return `TRIBUNAL_CHANNEL_${normalizeChannelName(channelName)}_${suffix}`.toUpperCase();
}
