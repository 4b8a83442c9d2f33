import * as z from "zod";
import { listLastDeliveries } from "#/db/queries/channel-deliveries.ts";
import { channelSchema } from "#/lib/domain/policy/channels.ts";
import type { RequestContext } from "#/lib/server/api/context.ts";
import { createNotFoundError, createValidationError } from "#/lib/server/api/errors.ts";
import { createPageSchema, timestampSchema } from "#/lib/server/api/schemas.ts";
import { type ChannelScope, createChannelAddressStore } from "#/lib/workflows/notifications/address-store.ts";
import { sendTestNotification } from "#/lib/workflows/notifications/send-test.ts";
import {
  type AddressInput,
  type AddressReference,
  addressInputSchema,
  deleteAddress,
  requireValidAddress,
  writeAddress,
} from "./write-address.ts";

/** The context of a request on one scope's addresses. `scopeName` is the account's or repository's name. */
export type ChannelScopeContext = RequestContext & {
  scope: ChannelScope;
  scopeName: string;
  viewer: { login: string };
};

export const storeAddressFields = addressInputSchema.shape;

export const addressReferenceFields = addressInputSchema.pick({ name: true, baseStoredAt: true }).shape;

export const validateAddressFields = addressInputSchema.omit({ baseStoredAt: true }).shape;

export const testAddressFields = {
  ...validateAddressFields,
  url: validateAddressFields.url.optional().describe("An unsaved URL to test instead of the stored one"),
  kind: channelSchema.shape.kind,
};

export const addressListSchema = createPageSchema(
  z.object({
    name: z.string(),
    hasSecret: z.boolean(),
    author: z.string(),
    storedAt: timestampSchema,
    lastDelivery: z
      .object({ createdAt: timestampSchema, error: z.string().nullable() })
      .nullable()
      .describe("The latest delivery attempt since the address was stored"),
  }),
);

export const testResultSchema = z.object({
  error: z.string().nullable().describe("Null if the receiver accepted the message"),
});

type AddressList = z.infer<typeof addressListSchema>;

export async function listAddresses(context: ChannelScopeContext): Promise<AddressList> {
  const addressSummaries = await createChannelAddressStore(context, context.scope).listAddresses();
  const deliveries = await listLastDeliveries(context.db, context.scope);
  const addressResponses = addressSummaries.map((addressSummary) => {
    const delivery = deliveries.find(({ name }) => name === addressSummary.name);
    const lastDelivery = delivery
      ? { createdAt: delivery.createdAt.toISOString(), error: delivery.error }
      : null;
    return { ...addressSummary, storedAt: addressSummary.storedAt.toISOString(), lastDelivery };
  });
  return { items: addressResponses, nextCursor: null };
}

export async function storeAddress(context: ChannelScopeContext, input: AddressInput): Promise<AddressList> {
  await context.db.transaction((tx) => writeAddress(tx, context, input));
  return listAddresses(context);
}

export async function removeAddress(
  context: ChannelScopeContext,
  input: AddressReference,
): Promise<AddressList> {
  await context.db.transaction((tx) => deleteAddress(tx, context, input));
  return listAddresses(context);
}

export async function testAddress(
  context: ChannelScopeContext,
  { name, kind, url, secret }: z.infer<z.ZodObject<typeof testAddressFields>>,
): Promise<z.infer<typeof testResultSchema>> {
  if (url === undefined && secret !== undefined)
    throw createValidationError({ field: "secret", message: "requires url" });
  const secrets =
    url === undefined
      ? await createChannelAddressStore(context, context.scope).findAddress(name)
      : { url, secret };
  if (!secrets) throw createNotFoundError(`channel address ("${name}")`);
  const address = requireValidAddress(context, secrets, kind === "webhook");
  const testNotificationFields = {
    scopeName: context.scopeName,
    sender: context.viewer.login,
    url: context.configuration.getCurrent().publicUrl,
  };
  const sendResult = await sendTestNotification(
    address,
    kind,
    testNotificationFields,
    new AbortController().signal,
  );
  return { error: sendResult.outcome === "sent" ? null : `${sendResult.error}.` };
}
