import * as z from "zod";
import type { Tx } from "#/db/database.ts";
import type { AddressSummary } from "#/db/queries/channel-addresses.ts";
import { lockPolicyScope } from "#/db/queries/policy-versions.ts";
import { validateAddress, type WebhookAddress } from "#/lib/adapters/outgoing-webhooks/address.ts";
import { channelSchema, normalizeChannelName } from "#/lib/domain/policy/channels.ts";
import type { RequestContext } from "#/lib/server/api/context.ts";
import { createConflictError, createNotFoundError, createValidationError } from "#/lib/server/api/errors.ts";
import { timestampSchema } from "#/lib/server/api/schemas.ts";
import { type ChannelScope, createChannelAddressStore } from "#/lib/workflows/notifications/address-store.ts";

export const MAX_ADDRESSES = 50;

export const addressInputSchema = z.strictObject({
  name: channelSchema.shape.name,
  url: z.string().trim().max(2000).describe("The destination URL. Write-only"),
  secret: z
    .string()
    .trim()
    .min(16)
    .max(500)
    .optional()
    .describe("The secret that signs each payload. Write-only"),
  baseStoredAt: timestampSchema
    .nullable()
    .optional()
    .describe(
      "The expected `storedAt` of the address, or null if no address is expected. A mismatch returns 409.",
    ),
});

export type AddressInput = z.infer<typeof addressInputSchema>;
export type AddressReference = Pick<AddressInput, "name" | "baseStoredAt">;

type WriteContext = RequestContext & { scope: ChannelScope; viewer: { login: string } };

/** Throws a 400 if `url` is not allowed, or if `needsSecret` is true and there is no `secret`. */
export function requireValidAddress(
  { configuration }: RequestContext,
  { url, secret = null }: { url: string; secret?: string | null },
  needsSecret = false,
): WebhookAddress {
  const address = { url, secret, allowedHosts: configuration.getCurrent().storedSettings.allowedHosts };
  const addressError = validateAddress(address, needsSecret);
  if (addressError)
    throw createValidationError({ field: addressError.field.toLowerCase(), message: addressError.message });
  return address;
}

/** `url` and `secret` are replaced together, so that an admin cannot send a stored secret to another URL. */
export async function writeAddress(tx: Tx, context: WriteContext, input: AddressInput): Promise<void> {
  const address = requireValidAddress(context, input);
  const addressSummaries = await lockAddresses(tx, context, input);
  if (
    addressSummaries.filter(({ name }) => name !== normalizeChannelName(input.name)).length >= MAX_ADDRESSES
  )
    throw createConflictError(
      `Cannot store "${input.name}": the limit is ${MAX_ADDRESSES} addresses. Remove one first.`,
    );
  await createChannelAddressStore({ ...context, db: tx }, context.scope).storeAddress(
    input.name,
    address,
    context.viewer.login,
  );
}

export async function deleteAddress(tx: Tx, context: WriteContext, input: AddressReference): Promise<void> {
  await lockAddresses(tx, context, input);
  if (!(await createChannelAddressStore({ ...context, db: tx }, context.scope).removeAddress(input.name)))
    throw createNotFoundError(`channel address ("${input.name}")`);
}

/** Locks `scope` and returns its addresses. Throws a 409 if `baseStoredAt` is given and is not current. */
async function lockAddresses(
  tx: Tx,
  { secretCipher, scope }: WriteContext,
  { name, baseStoredAt }: AddressReference,
): Promise<AddressSummary[]> {
  await lockPolicyScope(tx, scope);
  const addressSummaries = await createChannelAddressStore({ db: tx, secretCipher }, scope).listAddresses();
  const currentAddress = addressSummaries.find(
    (addressSummary) => addressSummary.name === normalizeChannelName(name),
  );
  const baseTimeMs = baseStoredAt ? Date.parse(baseStoredAt) : undefined;
  if (baseStoredAt === undefined || baseTimeMs === currentAddress?.storedAt.getTime())
    return addressSummaries;
  throw createConflictError(
    currentAddress
      ? `${currentAddress.author} has stored a newer URL for the channel ${name}.`
      : `The URL of the channel ${name} has been removed.`,
  );
}
