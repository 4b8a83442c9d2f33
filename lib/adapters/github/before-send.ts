import { subscribe, unsubscribe } from "node:diagnostics_channel";

/** Node's `fetch` publishes on this channel synchronously, once it has a connection. */
const SEND_HEADERS_CHANNEL = "undici:client:sendHeaders";

/**
 * Calls `listener` immediately before any request of this process writes its first byte. If `listener` aborts a
 * request's signal, that request is not sent, except for one without a body over HTTP/2. A timer cannot ensure this,
 * because I/O callbacks can run before it.
 */
export function addBeforeSendListener(listener: () => void): Disposable {
  subscribe(SEND_HEADERS_CHANNEL, listener);
  return { [Symbol.dispose]: () => unsubscribe(SEND_HEADERS_CHANNEL, listener) };
}
