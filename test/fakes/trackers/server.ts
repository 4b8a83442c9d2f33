import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export type FakeResponse = { status: number; headers?: Record<string, string>; body?: unknown };

type RequestHandler = (request: IncomingMessage, body: string) => FakeResponse | Promise<FakeResponse>;

/** Starts a loopback server. If `handleRequest` throws, the request is recorded as a violation. */
export async function startTrackerServer(handleRequest: RequestHandler) {
  const serverState = {
    requests: [] as string[],
    violations: [] as string[],
    /** Overrides every response. If it is "hang", no response is sent. */
    override: null as FakeResponse | "hang" | null,
  };
  const server = createServer(async (request, response) => {
    const requestBody = await text(request);
    serverState.requests.push(`${request.method} ${request.url} ${requestBody}`);
    if (serverState.override === "hang") return;
    try {
      const { status, headers, body } = serverState.override ?? (await handleRequest(request, requestBody));
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(body));
    } catch (error) {
      serverState.violations.push(String(error));
      response.writeHead(400).end();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return Object.assign(serverState, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}
