"use client";

import { Plus } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { ConfirmDialog } from "#/components/forms/confirm-dialog.tsx";
import { FormDialog } from "#/components/forms/form-dialog.tsx";
import type { PolicyScope } from "#/components/policy/use-policy-calls.ts";
import { Button } from "#/components/ui/button.tsx";
import { List } from "#/components/ui/list.tsx";
import { Notice } from "#/components/ui/notice.tsx";
import type { NotificationChannel } from "#/lib/domain/policy/channels.ts";
import { ChannelForm } from "./channel-form.tsx";
import { ChannelRow } from "./channel-row.tsx";
import { type AddressStore, createNameMatcher, type StoredAddress } from "./use-addresses.ts";

type Props = {
  scope: PolicyScope;
  value: NotificationChannel[];
  /** The channels of this layer's saved version. */
  savedChannels: NotificationChannel[];
  addressStore: AddressStore;
  onChange(channels: NotificationChannel[]): void;
  /** Whether `value` is inherited from an earlier layer. If so, it uses that layer's addresses until it is edited. */
  isInherited?: boolean;
  disabled?: boolean;
};

/** Edits a policy's notification channels. Changes to `value` and `addressStore` belong to the policy draft. */
export function ChannelsEditor({
  scope,
  value,
  savedChannels,
  addressStore,
  onChange,
  isInherited,
  disabled,
}: Props): ReactNode {
  const layerChannels = isInherited ? [] : value;
  const unusedAddresses = addressStore.storedAddresses?.filter(
    ({ name }) => ![...layerChannels, ...savedChannels].some(createNameMatcher(name)),
  );

  /** `editedChannel` is null for a new channel. */
  function renderDialog(editedChannel: NotificationChannel | null, trigger: ReactElement): ReactNode {
    const otherChannels = layerChannels.filter(({ name }) => name !== editedChannel?.name);
    const applyChannel = (channel: NotificationChannel): void =>
      onChange(
        editedChannel
          ? layerChannels.map((otherChannel) =>
              otherChannel.name === editedChannel.name ? channel : otherChannel,
            )
          : [...layerChannels, channel],
      );
    return (
      <FormDialog
        title={editedChannel ? `Edit ${editedChannel.name}` : "Add a channel"}
        description={
          isInherited && value.length > 0 && `Channels of this ${scope.kind} replace the inherited ones.`
        }
        trigger={trigger}
      >
        {(closeDialog) => (
          <ChannelForm
            channel={editedChannel}
            otherChannels={otherChannels}
            addressStore={addressStore}
            onDone={(channel) => {
              applyChannel(channel);
              closeDialog();
            }}
          />
        )}
      </FormDialog>
    );
  }

  return (
    <div className="space-y-3">
      {addressStore.error && <Notice tone="danger">{addressStore.error.message}</Notice>}
      {value.length === 0 ? (
        <p className="text-muted">No channels. Nothing is sent.</p>
      ) : (
        <List>
          {value.map((channel) => (
            <ChannelRow
              key={`${channel.name} ${addressStore.findStoredAddress(channel.name)?.storedAt} ${addressStore.findPendingAddress(channel.name)?.url}`}
              channel={channel}
              addressStore={disabled || isInherited ? null : addressStore}
              renderEditDialog={(trigger) => renderDialog(channel, trigger)}
              onRemove={() => {
                addressStore.discardPendingAddresses(channel.name);
                onChange(layerChannels.filter((otherChannel) => otherChannel !== channel));
              }}
            />
          ))}
        </List>
      )}
      {!disabled && (
        <div className="flex flex-wrap items-center gap-2">
          {renderDialog(
            null,
            <Button size="sm">
              <Plus /> Add a channel
            </Button>,
          )}
          {unusedAddresses?.map((storedAddress) => (
            <DeleteAddressDialog
              key={storedAddress.name}
              storedAddress={storedAddress}
              addressStore={addressStore}
            />
          ))}
        </div>
      )}
    </div>
  );
}

/** Deletes an unused address. Addresses outlive their channels, so that a restored policy version can use them. */
function DeleteAddressDialog({
  storedAddress,
  addressStore,
}: {
  storedAddress: StoredAddress;
  addressStore: AddressStore;
}): ReactNode {
  const { name } = storedAddress;
  return (
    <ConfirmDialog
      title={`Forget the URL of ${name}?`}
      description="No saved channel uses it. It is deleted at once, and restoring a version does not bring it back."
      trigger={
        <Button variant="ghost" size="sm">
          Forget the URL of {name}
        </Button>
      }
      confirmLabel="Forget it"
      onConfirm={() => addressStore.removeStoredAddress(storedAddress)}
    />
  );
}
