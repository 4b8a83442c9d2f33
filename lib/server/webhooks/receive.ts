import { Webhooks } from "@octokit/webhooks";
import { type ReadableRequest, readLimitedBody } from "#/lib/server/api/request-body.ts";
import type { Services } from "#/lib/workflows/services.ts";
import { ingestWebhook } from "./ingest.ts";
import { payloadSchema } from "./payload.ts";

/** GitHub's maximum webhook payload size. */
const MAX_BODY_BYTES = 25 * 1024 * 1024;

export async function receiveWebhook(
  services: Services | null,
  secret: string | null,
  request: ReadableRequest,
): Promise<Response> {
  if (!services)
    return createMessageResponse(
      503,
      "Tribunal is not set up yet. Its owner must complete the setup at /setup.",
    );
  if (!secret)
    return createMessageResponse(
      503,
      "No webhook secret is configured in the settings or GITHUB_WEBHOOK_SECRET, so the signature cannot be verified.",
    );

  const signature = request.headers.get("x-hub-signature-256");
  const body = (await readLimitedBody(request, MAX_BODY_BYTES))?.toString();
  if (body === undefined) return createMessageResponse(413, "The body exceeds 25 MB.");
  if (body === "") return createMessageResponse(400, "The body is empty.");
  if (!signature || !(await new Webhooks({ secret }).verify(body, signature)))
    return createMessageResponse(401, "The signature does not match the webhook secret.");

  const guid = request.headers.get("x-github-delivery");
  const event = request.headers.get("x-github-event");
  if (!guid || !event)
    return createMessageResponse(400, "X-GitHub-Delivery and X-GitHub-Event are required.");
  const parseResult = payloadSchema.safeParse(tryParseJson(body));
  if (!parseResult.success)
    return createMessageResponse(
      400,
      "The body must be a JSON object. Set the webhook's content type to JSON.",
    );

  return createMessageResponse(
    202,
    await ingestWebhook(services, { guid, event, payload: parseResult.data }),
  );
}

function tryParseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return null;
  }
}

function createMessageResponse(status: number, message: string): Response {
  return Response.json({ message }, { status });
}
