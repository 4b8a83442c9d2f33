import { createNotFoundError, requireFound } from "#/test/fakes/github/model/errors.ts";
import { defineJwtRoute } from "./apps.ts";
import { respondOk } from "./route.ts";

export const deliveryRoutes = [
  defineJwtRoute("GET /app/hook/config", ({ webhooks: { target: webhookTarget } }) => {
    if (typeof webhookTarget !== "string") throw createNotFoundError();
    return respondOk({ url: webhookTarget, content_type: "json", secret: "********", insecure_ssl: "0" });
  }),

  defineJwtRoute("GET /app/hook/deliveries", ({ githubState, webhooks, url }) => {
    const pageSize = Math.min(Number(url.searchParams.get("per_page")) || 30, 100);
    const cursorId = url.searchParams.get("cursor")?.replace("v1_", "");
    const olderAttempts = webhooks.attempts
      .filter(({ id }) => !cursorId || id < BigInt(cursorId))
      .toReversed();
    const page = olderAttempts.slice(0, pageSize);
    const nextPageUrl = new URL(url);
    nextPageUrl.searchParams.set("cursor", `v1_${page.at(-1)?.id}`);
    return {
      status: 200,
      headers: olderAttempts.length > pageSize ? { link: `<${nextPageUrl}>; rel="next"` } : {},
      body: page.map(({ delivery: { guid, event, action }, status, sentAt, isRedelivery }) => ({
        guid,
        event,
        action,
        delivered_at: githubState.formatTimestamp(sentAt),
        redelivery: isRedelivery,
        status_code: status,
      })),
      // These ids exceed `Number.MAX_SAFE_INTEGER`, so they are written directly into the JSON text.
      rewriteJson: (json: string) => {
        const ids = page.map(({ id }) => id);
        return json.replace(/"id":0\b/g, () => `"id":${ids.shift()}`);
      },
    };
  }),

  defineJwtRoute("POST /app/hook/deliveries/{delivery_id}/attempts", ({ webhooks, params }) => {
    webhooks.redeliver(requireFound(webhooks.attempts.find(({ id }) => String(id) === params.delivery_id)));
    return { status: 202, body: {} };
  }),
];
