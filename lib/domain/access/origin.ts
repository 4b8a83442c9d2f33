const LOOPBACK_HOSTNAMES = ["localhost", "127.0.0.1", "[::1]"];

/**
 * Returns the origin that the browser uses for this instance. `publicUrl` takes precedence, because a proxy can rewrite
 * any header. A loopback `publicUrl` does not, because localhost and 127.0.0.1 have separate cookies.
 */
export function resolveOrigin(headers: Headers, publicUrl: string | null): string {
  const configuredUrl = publicUrl ? new URL(publicUrl) : null;
  if (configuredUrl && !LOOPBACK_HOSTNAMES.includes(configuredUrl.hostname)) return configuredUrl.origin;
  const getFirstHeaderValue = (name: string): string | undefined => headers.get(name)?.split(",")[0]?.trim();
  const protocol = getFirstHeaderValue("x-forwarded-proto") === "https" ? "https" : "http";
  const requestOrigin = `${protocol}://${getFirstHeaderValue("x-forwarded-host") ?? getFirstHeaderValue("host") ?? ""}`;
  return URL.canParse(requestOrigin)
    ? new URL(requestOrigin).origin
    : (configuredUrl?.origin ?? "http://localhost");
}

/**
 * Whether `headers` come from a cross-origin browser request. Other clients send neither `Sec-Fetch-Site` nor `Origin`.
 */
export function isCrossOrigin(headers: Headers, publicUrl: string | null): boolean {
  const [secFetchSite, origin] = [headers.get("sec-fetch-site"), headers.get("origin")];
  if (secFetchSite) return secFetchSite !== "same-origin";
  return (
    origin !== null && origin !== resolveOrigin(headers, publicUrl) && origin !== resolveOrigin(headers, null)
  );
}

/** Returns `requestedUrl` if it is on `origin`, otherwise the root URL of `origin`. */
export function resolveRedirectUrl(origin: string, requestedUrl: string): string {
  const url = URL.canParse(requestedUrl, origin) ? new URL(requestedUrl, origin) : null;
  return url?.href.startsWith(`${origin}/`) ? url.href : `${origin}/`;
}
