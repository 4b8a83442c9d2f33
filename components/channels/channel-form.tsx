"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Form, type FormValues } from "#/components/forms/form.tsx";
import { SecretInput } from "#/components/setup/credential-fields.tsx";
import { Button } from "#/components/ui/button.tsx";
import { Checkbox } from "#/components/ui/choice.tsx";
import { DialogFooter } from "#/components/ui/dialog.tsx";
import { Field } from "#/components/ui/field.tsx";
import { Input, Select } from "#/components/ui/input.tsx";
import {
  CHAT_EVENTS,
  type ChatEvent,
  type NotificationChannel,
  normalizeChannelName,
} from "#/lib/domain/policy/channels.ts";
import { type AddressStore, createNameMatcher } from "./use-addresses.ts";

export const CHANNEL_KIND_LABELS = { slack: "Slack", mattermost: "Mattermost", webhook: "Signed webhook" };

export function listChannelEvents(kind: NotificationChannel["kind"]): readonly ChatEvent[] {
  return kind === "webhook" ? ["review_posted", "responded", "monthly_limit"] : CHAT_EVENTS;
}

export function formatEventLabel(event: ChatEvent): string {
  if (event === "needs_a_person") return "Needs attention";
  return event.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
}

type Props = {
  channel: NotificationChannel | null;
  otherChannels: NotificationChannel[];
  addressStore: AddressStore;
  onDone(channel: NotificationChannel): void;
};

export function ChannelForm({ channel, otherChannels, addressStore, onDone }: Props): ReactNode {
  const [kind, setKind] = useState(channel?.kind ?? "slack");
  const [name, setName] = useState(channel?.name ?? "");
  const [hasUrlInput, setHasUrlInput] = useState(false);
  // Captures the stored addresses on mount, so that the save can detect a concurrent update.
  const [baseAddresses] = useState(addressStore.storedAddresses);
  const pendingAddress = addressStore.findPendingAddress(name);
  const storedAddress = pendingAddress
    ? { hasSecret: Boolean(pendingAddress.secret) }
    : addressStore.findStoredAddress(name);
  const isDuplicateName = otherChannels.some(
    (otherChannel) => normalizeChannelName(otherChannel.name) === normalizeChannelName(name),
  );
  const needsAddress = !storedAddress || hasUrlInput || (kind === "webhook" && !storedAddress.hasSecret);
  const placeholder = needsAddress ? undefined : "Leave blank to keep";

  const saveMutation = useMutation({
    async mutationFn({ url, secret, ...checkedEvents }: FormValues) {
      const events = listChannelEvents(kind).filter((event) => checkedEvents[event]);
      if (isDuplicateName) throw new Error("Choose another name.");
      if (events.length === 0) throw new Error("Choose at least one event.");
      const baseStoredAt = pendingAddress
        ? pendingAddress.baseStoredAt
        : (baseAddresses?.find(createNameMatcher(name))?.storedAt ?? null);
      if (url) await addressStore.addPendingAddress({ name, url, secret, baseStoredAt });
      if (url && channel) toast.success(`The new URL of ${name} takes effect when you save the policy`);
      onDone({ name, kind, ...(events.length < listChannelEvents(kind).length && { events }) });
    },
  });
  return (
    <Form error={saveMutation.error} onSubmit={(formValues) => saveMutation.mutateAsync(formValues)}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name" name="name" error={isDuplicateName && "Another channel has this name."}>
          <Input
            required
            value={name}
            disabled={channel !== null}
            placeholder="team"
            onChange={({ target }) => setName(target.value.trim())}
          />
        </Field>
        <Field label="Kind">
          <Select
            value={kind}
            onChange={({ target }) => setKind(target.value as NotificationChannel["kind"])}
          >
            {Object.entries(CHANNEL_KIND_LABELS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <Field
        label="URL"
        hint="It is stored encrypted when you save the policy, and never shown again."
        name="url"
      >
        <Input
          name="url"
          type="url"
          autoComplete="off"
          required={needsAddress}
          placeholder={placeholder ?? "https://"}
          onChange={({ target }) => setHasUrlInput(target.value !== "")}
        />
      </Field>
      {kind === "webhook" && (
        <Field
          label="Signing secret"
          hint="At least 16 characters. It is replaced together with the URL."
          name="secret"
        >
          <SecretInput name="secret" minLength={16} required={needsAddress} disabled={!needsAddress} />
        </Field>
      )}
      <fieldset>
        <legend className="mb-1 font-medium">Events</legend>
        <div className="grid grid-cols-2 gap-x-4">
          {listChannelEvents(kind).map((event) => (
            <Checkbox
              key={event}
              name={event}
              label={formatEventLabel(event)}
              defaultChecked={channel?.events?.includes(event) ?? true}
            />
          ))}
        </div>
      </fieldset>
      <DialogFooter>
        <Button type="submit" variant="primary" isPending={saveMutation.isPending}>
          {channel ? "Apply" : "Add channel"}
        </Button>
      </DialogFooter>
    </Form>
  );
}
