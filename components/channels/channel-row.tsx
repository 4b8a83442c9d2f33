"use client";

import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactElement, ReactNode } from "react";
import { Badge } from "#/components/ui/badge.tsx";
import { Button } from "#/components/ui/button.tsx";
import { ListRow } from "#/components/ui/list.tsx";
import { RelativeTime } from "#/components/ui/time.tsx";
import type { NotificationChannel } from "#/lib/domain/policy/channels.ts";
import { CHANNEL_KIND_LABELS, formatEventLabel } from "./channel-form.tsx";
import type { AddressStore, StoredAddress } from "./use-addresses.ts";

type RowProps = {
  channel: NotificationChannel;
  addressStore: AddressStore | null;
  renderEditDialog(trigger: ReactElement): ReactNode;
  onRemove(): void;
};

export function ChannelRow({ channel, addressStore, renderEditDialog, onRemove }: RowProps): ReactNode {
  const { name, kind, events } = channel;
  const testMutation = useMutation({ mutationFn: async () => addressStore?.sendTestMessage(channel) });
  const hasPendingAddress = Boolean(addressStore?.findPendingAddress(name));
  const isAddressMissing = Boolean(
    addressStore?.storedAddresses && !addressStore.findStoredAddress(name) && !hasPendingAddress,
  );
  const storedAddress = hasPendingAddress ? undefined : addressStore?.findStoredAddress(name);
  const testError = testMutation.error?.message ?? testMutation.data;
  return (
    <ListRow className="flex-wrap gap-y-1">
      <div className="min-w-0 flex-1 basis-40">
        <div className="flex flex-wrap items-center gap-x-2">
          <span className="wrap-anywhere font-medium">{name}</span>
          <Badge>{CHANNEL_KIND_LABELS[kind]}</Badge>
          {isAddressMissing && <Badge tone="warning">No URL</Badge>}
          {hasPendingAddress && <Badge tone="warning">Unsaved URL</Badge>}
          {storedAddress?.lastDelivery?.error && <Badge tone="danger">Failing</Badge>}
        </div>
        <p className="text-muted text-xs">{events?.map(formatEventLabel).join(", ") ?? "Every event"}</p>
        {storedAddress && <AddressStatus {...storedAddress} />}
        <p role="status" className="text-xs">
          {testError && <span className="text-danger">{testError}</span>}
          {testMutation.data === null && <span className="text-success">The test was delivered.</span>}
        </p>
      </div>
      {addressStore && (
        <div className="ml-auto flex gap-1">
          <Button variant="ghost" size="sm" aria-label={`Remove ${name}`} onClick={onRemove}>
            Remove
          </Button>
          {renderEditDialog(
            <Button variant="ghost" size="sm" aria-label={`Edit ${name}`}>
              Edit
            </Button>,
          )}
          <Button
            size="sm"
            aria-label={`Send a test to ${name}`}
            disabled={isAddressMissing}
            isPending={testMutation.isPending}
            onClick={() => testMutation.mutate()}
          >
            Send a test
          </Button>
        </div>
      )}
    </ListRow>
  );
}

function AddressStatus({ author, storedAt, lastDelivery }: StoredAddress): ReactNode {
  return (
    <>
      <p className="text-muted text-xs">
        URL saved by {author} <RelativeTime date={storedAt} />
      </p>
      {lastDelivery && (
        <p className={clsx("wrap-anywhere text-xs", lastDelivery.error ? "text-danger" : "text-muted")}>
          The last message, from <RelativeTime date={lastDelivery.createdAt} />,{" "}
          {lastDelivery.error ? `failed: ${lastDelivery.error}` : "was delivered"}
        </p>
      )}
    </>
  );
}
