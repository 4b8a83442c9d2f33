import { type OpenAPI, OpenAPIGenerator } from "@orpc/openapi";
import { ZodToJsonSchemaConverter } from "@orpc/zod/zod4";
import * as z from "zod";
import manifest from "#/package.json" with { type: "json" };
import type { AccessRequirement } from "./procedures.ts";
import { router } from "./router.ts";

export const API_PREFIX = "/api/v1";

const API_DESCRIPTION = `Every path is under \`${API_PREFIX}\`. Create a personal token in the dashboard, and send it as \`Authorization: Bearer TOKEN\`. A route's \`x-needs\` gives the rights that it requires.`;

const errorSchema = z.object({
  code: z.string().describe("The error code, such as NOT_FOUND"),
  status: z.int(),
  message: z.string(),
  data: z
    .object({
      issues: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
      retryAfter: z.int().optional().describe("For status 429, the retry delay in seconds"),
    })
    .optional(),
});

const ERROR_RESPONSE = {
  description: "An error",
  content: { "application/json": { schema: { $ref: "#/components/schemas/Failure" } } },
};

export async function generateOpenApiDocument(): Promise<OpenAPI.Document> {
  const generator = new OpenAPIGenerator({ schemaConverters: [new ZodToJsonSchemaConverter()] });
  const requirementsByOperationId = new Map<string, AccessRequirement>();
  const document = await generator.generate(router, {
    info: { title: "Tribunal", version: manifest.version, description: API_DESCRIPTION },
    servers: [{ url: API_PREFIX }],
    security: [{ personalToken: [] }],
    components: { securitySchemes: { personalToken: { type: "http", scheme: "bearer" } } },
    commonSchemas: { Failure: { schema: errorSchema, strategy: "output" } },
    filter: ({ contract, path }) =>
      Boolean(requirementsByOperationId.set(path.join("."), contract["~orpc"].meta.need)),
  });
  for (const operationsByMethod of Object.values(document.paths ?? {})) {
    for (const operation of Object.values(operationsByMethod ?? {}) as OpenAPI.OperationObject[]) {
      const requirement = requirementsByOperationId.get(operation.operationId ?? "");
      // A reference page shows a parameter's description, and oRPC sets only that of its schema.
      for (const parameter of (operation.parameters ?? []) as OpenAPI.ParameterObject[])
        parameter.description = (parameter.schema as OpenAPI.SchemaObject | undefined)?.description;
      Object.assign(operation, {
        tags: operation.operationId?.split(".", 1),
        responses: { ...operation.responses, default: ERROR_RESPONSE },
        "x-needs": requirement,
        ...(requirement?.of === "anyone" && { security: [] }),
      });
    }
  }
  return document;
}
