import { expect, test } from "vitest";
import { generateOpenApiDocument } from "#/lib/server/api/openapi-document.ts";

// To update the snapshot after an intended API change: npm test -- test/server/api/openapi.test.ts --update
test("the OpenAPI document matches its snapshot", async () => {
  const documentJson = `${JSON.stringify(await generateOpenApiDocument(), null, 1)}\n`;
  await expect(documentJson).toMatchFileSnapshot("openapi.generated.json");
});
