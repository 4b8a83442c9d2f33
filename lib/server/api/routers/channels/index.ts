import * as z from "zod";
import { createScopeProcedure } from "#/lib/server/api/procedures.ts";
import { getPolicyScope, getPolicyScopeName } from "#/lib/server/api/routers/policy/layers.ts";
import { ACCOUNT_SCOPE, REPOSITORY_SCOPE, type RouteScope } from "#/lib/server/api/scope-routes.ts";
import {
  addressListSchema,
  addressReferenceFields,
  listAddresses,
  removeAddress,
  storeAddress,
  storeAddressFields,
  testAddress,
  testAddressFields,
  testResultSchema,
  validateAddressFields,
} from "./addresses.ts";
import { requireValidAddress } from "./write-address.ts";

const createChannelRoutes = <IdInput>({
  kind,
  path,
  possessivePhrase,
  idInputSchema,
  addIdField,
}: RouteScope<IdInput>) => {
  const procedure = createScopeProcedure(kind, "admin").use(({ context, next }) =>
    next({ context: { scope: getPolicyScope(context), scopeName: getPolicyScopeName(context) } }),
  );
  return {
    list: procedure
      .route({
        method: "GET",
        path: `${path}/channels`,
        summary: `List ${possessivePhrase} channels that have an address`,
      })
      .input(idInputSchema)
      .output(addressListSchema)
      .handler(({ context }) => listAddresses(context)),
    store: procedure
      .route({
        method: "PUT",
        path: `${path}/channels/{name}`,
        summary: `Store ${possessivePhrase} channel address`,
      })
      .input(addIdField(z.strictObject({ ...storeAddressFields })))
      .output(addressListSchema)
      .handler(({ context, input }) => storeAddress(context, input)),
    remove: procedure
      .route({
        method: "DELETE",
        path: `${path}/channels/{name}`,
        summary: `Delete ${possessivePhrase} channel address`,
      })
      .input(addIdField(z.object({ ...addressReferenceFields })))
      .output(addressListSchema)
      .handler(({ context, input }) => removeAddress(context, input)),
    validate: procedure
      .route({
        method: "POST",
        path: `${path}/channels/{name}/validate`,
        successStatus: 204,
        summary: `Check ${possessivePhrase} channel address without storing it`,
      })
      .input(addIdField(z.strictObject({ ...validateAddressFields })))
      .handler(({ context, input }) => void requireValidAddress(context, input)),
    test: procedure
      .route({
        method: "POST",
        path: `${path}/channels/{name}/test`,
        summary: `Test ${possessivePhrase} channel`,
      })
      .input(addIdField(z.strictObject({ ...testAddressFields })))
      .output(testResultSchema)
      .handler(({ context, input }) => testAddress(context, input)),
  };
};

export const channels = {
  account: createChannelRoutes(ACCOUNT_SCOPE),
  repository: createChannelRoutes(REPOSITORY_SCOPE),
};
