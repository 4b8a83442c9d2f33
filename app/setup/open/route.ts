import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import type { NextRequest } from "next/server";
import { getCurrentOrigin } from "#/components/auth/next-auth.ts";
import { SETUP_COOKIE, SETUP_LINK_TTL_SECONDS } from "#/lib/server/auth/cookie.ts";
import { isSetupKey } from "#/lib/server/auth/setup-link.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

/** Moves the setup key from the URL to a cookie. The key is not consumed, because link previews also fetch this URL. */
export async function GET({ nextUrl }: NextRequest): Promise<never> {
  const key = nextUrl.searchParams.get("key") ?? "";
  if (!(await isSetupKey(getCurrentRuntime().db, key))) redirect("/setup?problem=link");
  const isHttps = (await getCurrentOrigin()).startsWith("https:");
  (await cookies()).set(SETUP_COOKIE, key, {
    httpOnly: true,
    sameSite: "lax",
    secure: isHttps,
    maxAge: SETUP_LINK_TTL_SECONDS,
  });
  redirect("/setup");
}
