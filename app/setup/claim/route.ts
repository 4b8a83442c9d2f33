import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { SETUP_COOKIE } from "#/lib/server/auth/cookie.ts";
import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

/** The redirect target of sign-in during setup. */
export async function GET({ headers }: Request): Promise<never> {
  const claimResult = await getCurrentRuntime()
    .api.createClient(headers)
    .instance.claim()
    .catch(() => null);
  if (!claimResult) redirect("/setup?problem=claim");
  (await cookies()).delete(SETUP_COOKIE);
  redirect("/setup");
}
