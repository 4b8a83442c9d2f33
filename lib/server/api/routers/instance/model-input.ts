import * as z from "zod";
import { HOST_LABEL_PATTERN } from "#/lib/adapters/model/config.ts";
import { textSchema } from "#/lib/domain/policy/fields.ts";
import { priceSchema } from "#/lib/domain/policy/operator-keys.ts";
import { optionalHeadersSchema } from "#/lib/server/config/model-config.ts";
import { httpUrlSchema } from "#/lib/server/config/variables.ts";
import { secretTextSchema } from "./schemas.ts";

/**
 * The base URL is visible in the dashboard and the audit log, so it must not have a component that can contain a
 * secret.
 */
const baseUrlSchema = z
  .string()
  .max(2000)
  .pipe(httpUrlSchema)
  .refine(
    (url) => !/^https?:\/\/[^/]*@|[?#]/.test(url),
    "must have no user name, password, query or fragment",
  );

const regionSchema = z
  .string()
  .max(63)
  .regex(HOST_LABEL_PATTERN, "must contain only letters, digits and hyphens");
const identifierSchema = z.string().regex(/^\w[\w.:-]{0,199}$/, "must be an id, without spaces or slashes");
const apiKeySchema = secretTextSchema
  .regex(/^[!-~]*$/, "must contain only printable ASCII, without spaces")
  .optional();

const serviceAccountSchema = z.object({
  type: z.literal("service_account"),
  client_email: z.string(),
  private_key: z.string(),
});

/**
 * Retains only the fields of `serviceAccountSchema`, because other credential types and fields can make Google's SDK
 * read a local file or request any URL.
 */
const credentialsJsonSchema = z
  .string()
  .max(20_000)
  .transform((json, context) => {
    try {
      return JSON.stringify(serviceAccountSchema.parse(JSON.parse(json)));
    } catch {
      context.addIssue("must be the JSON key file of a service account");
      return z.NEVER;
    }
  });

const endpointSchema = z.strictObject({
  baseUrl: baseUrlSchema.optional(),
  headers: z
    .string()
    .max(8000)
    .optional()
    .pipe(optionalHeadersSchema)
    .describe('One "Name: value" on each line'),
});

const connectionSchema = z.discriminatedUnion("provider", [
  endpointSchema.extend({
    provider: z.literal("anthropic"),
    apiKey: apiKeySchema,
    workspaceId: identifierSchema.optional(),
  }),
  endpointSchema.extend({
    provider: z.literal("bedrock"),
    region: regionSchema,
    apiKey: z.string().trim().min(1).max(8000).optional(),
    accessKey: z.strictObject({ id: identifierSchema, secret: secretTextSchema }).optional(),
  }),
  endpointSchema.extend({
    provider: z.literal("vertex"),
    region: regionSchema,
    projectId: identifierSchema,
    credentialsJson: credentialsJsonSchema.optional(),
  }),
  endpointSchema.extend({ provider: z.literal("foundry"), apiKey: apiKeySchema, baseUrl: baseUrlSchema }),
  endpointSchema.extend({
    provider: z.literal("openai"),
    apiKey: apiKeySchema,
    projectId: identifierSchema.optional(),
  }),
]);

export const modelInputSchema = z.strictObject({
  connection: connectionSchema,
  name: textSchema.describe("The default model"),
  price: priceSchema
    .optional()
    .describe("Dollars per million tokens. Required if no price of `name` is known"),
  keepSecrets: z
    .boolean()
    .default(false)
    .describe(
      "Whether an omitted credential or headers keep their stored values. Rejected if the endpoint changes",
    ),
});

export type ModelInput = z.output<typeof modelInputSchema>;
