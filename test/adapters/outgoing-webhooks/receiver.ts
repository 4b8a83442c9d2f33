import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type ReceivedRequest = { path: string; headers: IncomingHttpHeaders; body: string };
type ReceiverResponse = { status: number; headers?: OutgoingHttpHeaders } | "disconnect";

/** Starts a webhook receiver on loopback. It responds 200 unless `handleRequest` overrides or delays the response. */
export async function startReceiver(
  handleRequest: (
    request: ReceivedRequest,
  ) => ReceiverResponse | undefined | Promise<ReceiverResponse | undefined> = () => undefined,
) {
  const receivedRequests: ReceivedRequest[] = [];
  const server = createServer(async (request, response) => {
    const receivedRequest = { path: request.url ?? "", headers: request.headers, body: await text(request) };
    receivedRequests.push(receivedRequest);
    const scriptedResponse = (await handleRequest(receivedRequest)) ?? { status: 200 };
    if (scriptedResponse === "disconnect") response.destroy();
    else response.writeHead(scriptedResponse.status, scriptedResponse.headers).end("ok");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    receivedRequests,
    listRequestsTo: (lastPathSegment: string) =>
      receivedRequests.filter(({ path }) => path.endsWith(`/${lastPathSegment}`)),
  };
}
