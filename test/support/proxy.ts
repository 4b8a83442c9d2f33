import { once } from "node:events";
import { createServer, request as sendRequest } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** Starts a plain HTTP forward proxy that also parses tunneled requests, and forwards only to 127.0.0.1. */
export async function startProxy() {
  const requests: { url: URL; clientName: string }[] = [];
  const server = createServer((request, response) => {
    const { method, headers } = request;
    const url = new URL(request.url, `http://${headers.host}`);
    requests.push({ url, clientName: /^\w*/.exec(headers["user-agent"] ?? "")[0] });
    if (url.hostname !== "127.0.0.1") return response.writeHead(403).end();
    const upstreamRequest = sendRequest(url, { method, headers, agent: false }, (upstreamResponse) =>
      upstreamResponse.pipe(response.writeHead(upstreamResponse.statusCode, upstreamResponse.headers)),
    );
    request.pipe(upstreamRequest.on("error", () => response.destroy()));
  });
  server.on("connect", (_request, socket) => {
    socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
    server.emit("connection", socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  const listRequests = (baseUrl: string) => requests.filter(({ url }) => url.host === new URL(baseUrl).host);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    listRequests,
    /** Returns the distinct User-Agent product names of the requests to `baseUrl`. */
    listClients: (baseUrl: string) =>
      [...new Set(listRequests(baseUrl).map(({ clientName }) => clientName))].toSorted(),
  };
}
