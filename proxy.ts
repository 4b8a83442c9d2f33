import { type NextRequest, NextResponse } from "next/server";
import { PATH_HEADER } from "#/components/data/request-headers.ts";
import { resolveOrigin } from "#/lib/domain/access/origin.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

export const config = { matcher: "/((?!api/|_next/static/).*)" };

/** Runs before every page. Next reads the nonce from the request's CSP header and adds it to its scripts. */
export function proxy({ headers: requestHeaders, nextUrl }: NextRequest): NextResponse {
  const runtime = getCurrentRuntime();
  const nonce = btoa(crypto.randomUUID());
  const contentSecurityPolicy = buildContentSecurityPolicy(
    nonce,
    new URL(runtime.environment.github.url).origin,
  );
  const origin = resolveOrigin(requestHeaders, runtime.getPublicUrl());

  const headers = new Headers(requestHeaders);
  headers.set("content-security-policy", contentSecurityPolicy);
  headers.set(PATH_HEADER, nextUrl.pathname + nextUrl.search);
  // Next rejects a form whose origin differs from the host, and some proxies forward only their own host.
  if (requestHeaders.get("origin") === origin) headers.set("x-forwarded-host", new URL(origin).host);

  const response = NextResponse.next({ request: { headers } });
  response.headers.set("content-security-policy", contentSecurityPolicy);
  if (origin.startsWith("https:")) response.headers.set("strict-transport-security", "max-age=31536000");
  return response;
}

function buildContentSecurityPolicy(nonce: string, gitHubOrigin: string): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    // Menus and charts are positioned with style attributes, which cannot have a nonce.
    "style-src 'self' 'unsafe-inline'",
    // A remote image in a comment would disclose the user's IP address to its host.
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
    `form-action 'self' ${gitHubOrigin}`,
  ].join("; ");
}
