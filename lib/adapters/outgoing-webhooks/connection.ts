import http, { type ProxyEnv, type RequestOptions } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { hasPrivateHostname, isPublicAddress } from "./guard.ts";

export class NonPublicAddressError extends Error {}

export type ConnectionRequest = {
  url: URL;
  requiresPublicAddress: boolean;
  /** Empty for a direct connection. */
  proxyUrl: string;
  lookup: LookupFunction;
};

/** Builds the request options for `url`. With `requiresPublicAddress`, only public addresses are allowed, even through a proxy. */
export async function buildConnectionOptions({
  url,
  requiresPublicAddress,
  proxyUrl,
  lookup,
}: ConnectionRequest): Promise<RequestOptions & { servername?: string }> {
  // Node skips `lookup` for an IP literal, so the hostname is checked here. It also skips `lookup` for a pooled
  // connection, so each request gets a new agent.
  if (requiresPublicAddress && hasPrivateHostname(url)) throw new NonPublicAddressError();
  const effectiveLookup = requiresPublicAddress ? createPublicOnlyLookup(lookup) : lookup;
  if (!proxyUrl) return { agent: false, lookup: effectiveLookup };

  const { Agent } = url.protocol === "https:" ? https : http;
  const agent = new Agent({ proxyEnv: { http_proxy: proxyUrl, https_proxy: proxyUrl } as ProxyEnv });
  if (!requiresPublicAddress || isIP(url.hostname.replace(/^\[|\]$/g, ""))) return { agent };

  // The proxy would resolve the name again, perhaps to a private address, so it gets the address that was checked.
  const address = await new Promise<string>((resolve, reject) =>
    effectiveLookup(url.hostname, {}, (error, lookupResult) =>
      error ? reject(error) : resolve(String(lookupResult)),
    ),
  );
  return { agent, hostname: address, servername: url.hostname, headers: { host: url.host } };
}

/** The socket connects to the addresses that were checked, which prevents DNS rebinding. */
export function createPublicOnlyLookup(lookupHostname: LookupFunction): LookupFunction {
  return (hostname, options, callback) =>
    lookupHostname(hostname, options, (error, lookupResult, family) => {
      if (error) return callback(error, "");
      const addresses = Array.isArray(lookupResult)
        ? lookupResult.map(({ address }) => address)
        : [lookupResult];
      return addresses.every(isPublicAddress)
        ? callback(null, lookupResult, family)
        : callback(new NonPublicAddressError(), "");
    });
}
