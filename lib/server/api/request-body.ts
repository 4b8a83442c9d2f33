/** The part of a `Request` that is needed to read it, which is cheaper to build from Node's `IncomingMessage`. */
export type ReadableRequest = { headers: Pick<Headers, "get">; body: AsyncIterable<Uint8Array> | null };

/** Reads the body of `request`. Returns null as soon as it exceeds `maxBytes`, regardless of `Content-Length`. */
export async function readLimitedBody(
  request: ReadableRequest,
  maxBytes: number,
): Promise<Buffer<ArrayBuffer> | null> {
  if (Number(request.headers.get("content-length")) > maxBytes) return null;
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  // Leaving a `for await` loop would destroy the connection before the 413 response is sent.
  const iterator = request.body?.[Symbol.asyncIterator]();
  for (let readResult = await iterator?.next(); readResult?.value; readResult = await iterator?.next()) {
    byteCount += readResult.value.length;
    if (byteCount > maxBytes) return null;
    chunks.push(readResult.value);
  }
  return Buffer.concat(chunks);
}

/**
 * Returns `request` with its body in memory, or null if the body exceeds `maxBytes`. The copy is built from its parts,
 * because Next passes a Proxy, which the Request constructor does not accept.
 */
export async function createBufferedRequest(request: Request, maxBytes: number): Promise<Request | null> {
  if (!request.body) return request;
  const { url, method, headers, signal } = request;
  const body = await readLimitedBody(request, maxBytes);
  return body && new Request(url, { method, headers, signal, body });
}
