import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useApi } from "#/components/data/client.tsx";
import type { PolicyScope } from "#/components/policy/use-policy-calls.ts";
import { type NotificationChannel, normalizeChannelName } from "#/lib/domain/policy/channels.ts";
import type { ApiOutputs } from "#/lib/server/api/router.ts";
import { type PendingAddress, usePendingAddresses } from "./use-pending-addresses.ts";

export type StoredAddress = ApiOutputs["channels"]["account"]["list"]["items"][number];

export type AddressStore = {
  /** The stored addresses. Undefined until they are loaded. */
  storedAddresses: StoredAddress[] | undefined;
  error: Error | null;
  /** The unsaved addresses of the draft's channels. They are stored when the draft is saved. */
  pendingAddresses: PendingAddress[];
  /** The pending addresses whose stored address has changed since they were entered. */
  conflictingAddresses: PendingAddress[];
  findStoredAddress(name: string): StoredAddress | undefined;
  findPendingAddress(name: string): PendingAddress | undefined;
  /** Validates `address` on the server, and adds it to `pendingAddresses`. */
  addPendingAddress(address: PendingAddress): Promise<void>;
  discardPendingAddresses(name?: string): void;
  /** Removes `savedAddresses` from `pendingAddresses`. */
  removeSavedAddresses(savedAddresses: PendingAddress[]): void;
  rebasePendingAddresses(): void;
  removeStoredAddress(storedAddress: StoredAddress): Promise<unknown>;
  /** Sends a test message to `channel`. Resolves to the delivery error, or to null on success. */
  sendTestMessage(channel: NotificationChannel): Promise<string | null>;
};

/** `draftKey` identifies the draft that the pending addresses belong to. */
export function useAddresses(
  { kind, id }: PolicyScope,
  draftKey: string,
  channels: NotificationChannel[],
  isEnabled: boolean,
): AddressStore {
  const [api, queryClient] = [useApi(), useQueryClient()];
  // Both scopes have the same operations, and differ only in the name of the id parameter.
  const {
    list: listOperation,
    validate: validateOperation,
    remove: removeOperation,
    test: testOperation,
  } = api.channels[kind] as typeof api.channels.account;
  const input = { [`${kind}Id`]: id } as { accountId: number };
  const { data: addressList, error } = useQuery(listOperation.queryOptions({ input, enabled: isEnabled }));
  const [enteredAddresses, setEnteredAddresses] = usePendingAddresses(draftKey);

  const pendingAddresses = enteredAddresses.filter(({ name }) => channels.some(createNameMatcher(name)));
  const findStoredAddress = (name: string): StoredAddress | undefined =>
    addressList?.items.find(createNameMatcher(name));
  const findPendingAddress = (name: string): PendingAddress | undefined =>
    pendingAddresses.find(createNameMatcher(name));
  const getStoredAt = (name: string): string | null => findStoredAddress(name)?.storedAt ?? null;
  const omitPendingAddress = (name: string): PendingAddress[] =>
    pendingAddresses.filter((pendingAddress) => !createNameMatcher(name)(pendingAddress));
  return {
    storedAddresses: addressList?.items,
    error,
    pendingAddresses,
    conflictingAddresses: addressList
      ? pendingAddresses.filter(({ name, baseStoredAt }) => baseStoredAt !== getStoredAt(name))
      : [],
    findStoredAddress,
    findPendingAddress,
    async addPendingAddress(address) {
      const { name, url, secret } = address;
      await validateOperation.call({ ...input, name, url, secret });
      setEnteredAddresses([...omitPendingAddress(name), address]);
    },
    discardPendingAddresses: (name) =>
      setEnteredAddresses(name === undefined ? [] : omitPendingAddress(name)),
    removeSavedAddresses: (savedAddresses) =>
      setEnteredAddresses(pendingAddresses.filter((address) => !savedAddresses.includes(address))),
    rebasePendingAddresses: () =>
      setEnteredAddresses(
        pendingAddresses.map((pendingAddress) => ({
          ...pendingAddress,
          baseStoredAt: getStoredAt(pendingAddress.name),
        })),
      ),
    removeStoredAddress: ({ name, storedAt }) =>
      removeOperation
        .call({ ...input, name, baseStoredAt: storedAt })
        .finally(() => queryClient.invalidateQueries({ queryKey: listOperation.key() })),
    async sendTestMessage({ name, kind }) {
      const { url, secret } = findPendingAddress(name) ?? {};
      return (await testOperation.call({ ...input, name, kind, url, secret })).error;
    },
  };
}

export function createNameMatcher(name: string): (item: { name: string }) => boolean {
  return (item) => normalizeChannelName(item.name) === normalizeChannelName(name);
}
