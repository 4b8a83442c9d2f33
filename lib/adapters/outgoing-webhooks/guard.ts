import ipaddr from "ipaddr.js";
import * as z from "zod";

const GLOBAL_IPV6_RANGE = ipaddr.parseCIDR("2000::/3");

/** Azure's platform address is in a public range, but is an internal service of each virtual machine. */
const AZURE_PLATFORM_ADDRESS = "168.63.129.16";

/** A hostname in normalised URL form, optionally restricted to one port. */
export const allowedHostSchema = z
  .string()
  .trim()
  .max(260)
  .transform((text, context) => {
    const [, host = "", port] =
      /^([\p{L}\d._-]+|\[[\da-f:.]+\])(?::(\d+))?$/iu.exec(ipaddr.IPv6.isValid(text) ? `[${text}]` : text) ??
      [];
    if (host && URL.canParse(`http://${host}:${port ?? 80}`))
      return new URL(`http://${host}`).hostname + (port ? `:${Number(port)}` : "");
    context.addIssue("must be a host name or an IP address, such as chat.internal or 10.0.0.5:8065");
    return z.NEVER;
  });

export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const ip = ipaddr.process(address);
  if (ip.range() !== "unicast") return false;
  return ip.kind() === "ipv6" ? ip.match(GLOBAL_IPV6_RANGE) : ip.toString() !== AZURE_PLATFORM_ADDRESS;
}

export function isHostAllowed({ hostname, port, protocol }: URL, allowedHosts: string[]): boolean {
  const hostWithPort = `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
  return allowedHosts.includes(hostname) || allowedHosts.includes(hostWithPort);
}

/** Checks IP literals and `localhost` only. Other hostnames are checked by their resolved addresses on connection. */
export function hasPrivateHostname({ hostname }: URL): boolean {
  const address = hostname.replace(/^\[|\]$/g, "");
  return ipaddr.isValid(address) ? !isPublicAddress(address) : /(^|\.)localhost\.?$/.test(hostname);
}
