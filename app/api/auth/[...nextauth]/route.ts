import type { NextRequest } from "next/server";
import { getCurrentOrigin, handlers } from "#/components/auth/next-auth.ts";
import { readLimitedBody } from "#/lib/server/api/request-body.ts";

/** This route is unauthenticated, and NextAuth has no body size limit. */
const MAX_BODY_BYTES = 64 * 1024;

/** Restores the origin of `request`, because Next rewrites the host and GitHub requires an exact callback URL. */
async function handleAuthRequest(request: NextRequest): Promise<Response> {
  const { method, headers, nextUrl } = request;
  const url = `${await getCurrentOrigin()}${nextUrl.pathname}${nextUrl.search}`;
  const body = await readLimitedBody(request, MAX_BODY_BYTES);
  if (!body) return Response.json({ message: "The request body exceeds 64 KB." }, { status: 413 });
  const init = { method, headers, body: method === "POST" ? body : null };
  return handlers.GET(new Request(url, init) as NextRequest);
}

export { handleAuthRequest as GET, handleAuthRequest as POST };
