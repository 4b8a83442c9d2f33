import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";
import { isDatabaseReachable } from "#/lib/server/http/health.ts";

const NO_STORE_HEADERS = { "Cache-Control": "no-store" };

export async function GET(): Promise<Response> {
  return (await isDatabaseReachable(getCurrentRuntime()))
    ? Response.json({ status: "ok" }, { headers: NO_STORE_HEADERS })
    : Response.json(
        { status: "error", error: "The database is unreachable" },
        { status: 503, headers: NO_STORE_HEADERS },
      );
}
