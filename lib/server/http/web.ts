import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { applyProxyVariables } from "#/lib/server/config/proxy.ts";
import { buildLocalUrl } from "#/lib/server/config/server-settings.ts";
import { EnvironmentError } from "#/lib/server/config/variables.ts";
import type { Runtime } from "#/lib/server/runtime.ts";
import { limitAnonymousRequests } from "./anonymous-rate-limit.ts";
import { serveApiReference } from "./api-reference.ts";
import { handleWebhookRequest, isWebhook } from "./webhook-listener.ts";

const DRAIN_TIMEOUT_MS = 5000;

export type WebServer = {
  url: string;
  /** Starts Next. Earlier requests are queued until then. */
  attachRuntime(runtime: Runtime): Promise<void>;
  close(): Promise<void>;
};

/** Binds the port immediately, so that a port conflict is reported before anything else starts. */
export async function startWebServer(host: string, requestedPort: number): Promise<WebServer> {
  const { promise: handlerPromise, resolve: resolveHandler } = Promise.withResolvers<RequestListener>();
  const server = createServer(async (request, response) => (await handlerPromise)(request, response));
  await once(server.listen(requestedPort, host), "listening").catch(({ code, message }) => {
    throw new EnvironmentError(
      code === "EADDRINUSE"
        ? `Port ${requestedPort} is already in use. Stop the process that is using it, or change PORT.`
        : `Cannot listen on HOST ${host} and PORT ${requestedPort}: ${message}`,
    );
  });
  const { port } = server.address() as AddressInfo;
  return {
    url: buildLocalUrl(host, port),
    async attachRuntime(runtime) {
      const nextListener = limitAnonymousRequests(runtime, serveApiReference(await startNext(host, port)));
      resolveHandler((request, response) =>
        isWebhook(request)
          ? handleWebhookRequest(runtime, request, response)
          : nextListener(request, response),
      );
    },
    close: () => drainServer(server),
  };
}

async function startNext(hostname: string, port: number): Promise<RequestListener> {
  Object.assign(process.env, {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    // Next calls itself to follow a form's redirect. Behind an https proxy it would try https on this port.
    __NEXT_PRIVATE_ORIGIN: buildLocalUrl(hostname, port),
  });
  applyProxyVariables([new URL(buildLocalUrl(hostname, port)).host]);
  const { default: next } = await import("next");
  const dir = dirname(createRequire(import.meta.url).resolve("tribunal/package.json"));
  const app = next({ dir, hostname, port });
  await app.prepare();
  return app.getRequestHandler();
}

async function drainServer(server: Server): Promise<void> {
  const drainTimer = setTimeout(() => server.closeAllConnections(), DRAIN_TIMEOUT_MS);
  await once(server.close(), "close");
  clearTimeout(drainTimer);
}
