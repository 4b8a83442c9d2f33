import type { Db } from "#/db/database.ts";
import {
  type AddressSummary,
  deleteChannelAddress,
  findEncryptedAddress,
  listChannelAddresses,
  upsertChannelAddress,
} from "#/db/queries/channel-addresses.ts";
import type { SecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import type { WebhookAddress } from "#/lib/adapters/outgoing-webhooks/address.ts";
import { normalizeChannelName } from "#/lib/domain/policy/channels.ts";

/** The owner of a set of addresses. Channel names are unique only within a scope. */
export type ChannelScope = { kind: "account" | "repository"; id: number };

type ChannelSecrets = Pick<WebhookAddress, "url" | "secret">;

export type ChannelAddressStore = {
  listAddresses(): Promise<AddressSummary[]>;
  findAddress(name: string): Promise<ChannelSecrets | null>;
  storeAddress(name: string, secrets: ChannelSecrets, author: string): Promise<void>;
  /** Returns false if there is no address with this `name`. */
  removeAddress(name: string): Promise<boolean>;
};

export function createChannelAddressStore(
  { db, secretCipher }: { db: Db; secretCipher: SecretCipher },
  scope: ChannelScope,
): ChannelAddressStore {
  const getEncryptionContext = (name: string): string =>
    `channel ${scope.kind} ${scope.id} ${normalizeChannelName(name)}`;
  return {
    listAddresses: () => listChannelAddresses(db, scope),
    async findAddress(name) {
      const ciphertext = await findEncryptedAddress(db, scope, normalizeChannelName(name));
      return JSON.parse(
        (ciphertext && secretCipher.decrypt(ciphertext, getEncryptionContext(name))) ?? "null",
      );
    },
    storeAddress: (name, { url, secret }, author) =>
      upsertChannelAddress(db, scope, {
        name: normalizeChannelName(name),
        sealed: secretCipher.encrypt(JSON.stringify({ url, secret }), getEncryptionContext(name)),
        hasSecret: secret !== null,
        author,
        storedAt: new Date(),
      }),
    removeAddress: (name) => deleteChannelAddress(db, scope, normalizeChannelName(name)),
  };
}
