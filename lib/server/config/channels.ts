import { validateAddress, type WebhookAddress } from "#/lib/adapters/outgoing-webhooks/address.ts";
import { getChannelVariableName, type NotificationChannel } from "#/lib/domain/policy/channels.ts";
import { EnvironmentError, type EnvironmentVariables } from "./variables.ts";

export function readChannelAddress(env: EnvironmentVariables, channelName: string): WebhookAddress | null {
  const [url, secret] = [
    env[getChannelVariableName(channelName, "URL")]?.trim(),
    env[getChannelVariableName(channelName, "secret")]?.trim(),
  ];
  return url ? { url, secret: secret || null, allowedHosts: "any" } : null;
}

/** Throws an `EnvironmentError` for a missing or invalid channel address, so that the error appears at startup. */
export function checkChannels(
  channels: NotificationChannel[],
  findAddress: (channelName: string) => WebhookAddress | null,
): void {
  for (const { name, kind } of channels) {
    const addressError = validateAddress(findAddress(name), kind === "webhook");
    if (addressError)
      throw new EnvironmentError(
        `${getChannelVariableName(name, addressError.field)} ${addressError.message}.`,
      );
  }
}
