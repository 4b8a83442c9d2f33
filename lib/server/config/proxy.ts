import { setGlobalProxyFromEnv } from "node:http";
import { isIP } from "node:net";
import { EnvironmentError, type EnvironmentVariables } from "./variables.ts";

/** The SDKs fetch instance credentials from these hosts. A proxy could read them, or return those of its own host. */
const METADATA_HOSTS = ["169.254.169.254", "169.254.170.2", "169.254.170.23", "metadata.google.internal."];

/**
 * Sends this process's HTTP requests, and git's, through the proxy that the environment names. `directHosts` are added
 * to `NO_PROXY`.
 */
export function applyProxyVariables(directHosts: string[] = []): void {
  Object.assign(process.env, normalizeProxyVariables(process.env, directHosts));
  setGlobalProxyFromEnv();
}

/**
 * `fetch`, `node:http`, git and Google's SDK parse the proxy variables in `env` differently, and prefer different
 * letter cases. Returns variables that all of them interpret identically.
 */
export function normalizeProxyVariables(
  env: EnvironmentVariables,
  directHosts: string[],
): EnvironmentVariables {
  const readVariable = (name: string): string => (env[name] || env[name.toUpperCase()] || "").trim();
  const noProxy = formatNoProxy([
    ...readVariable("no_proxy").split(/[\s,]+/),
    ...directHosts,
    ...METADATA_HOSTS,
  ]);
  const proxies = ["http_proxy", "https_proxy"]
    .filter(readVariable)
    // Google's SDK ignores `*` in NO_PROXY.
    .map((name): [string, string] => [name, noProxy === "*" ? "" : toProxyUrl(name, readVariable(name))]);
  if (proxies.length === 0) return {};
  return Object.fromEntries(
    [...proxies, ["no_proxy", noProxy] as const].flatMap(([name, value]) => [
      [name, value],
      [name.toUpperCase(), value],
    ]),
  );
}

function toProxyUrl(name: string, value: string): string {
  const url = value.includes("://") ? value : `http://${value}`;
  if (URL.canParse(url)) return url;
  throw new EnvironmentError(`${name.toUpperCase()} must be a URL, such as http://proxy.internal:3128.`);
}

/** Formats `hosts` as a NO_PROXY value. A domain matches itself and its subdomains, with or without `.` or `*.`. */
function formatNoProxy(hosts: string[]): string {
  if (hosts.includes("*")) return "*";
  const entries = hosts
    .filter(Boolean)
    .map((host) => host.replace(/^\*?\./, ""))
    .flatMap((host) => (isIP(host) || /[/[]/.test(host) ? host : [host, `.${host}`]));
  return [...new Set(entries)].join(",");
}
