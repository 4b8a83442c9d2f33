import type { AppIdentity } from "#/lib/adapters/github/app.ts";
import { withTimeout } from "#/lib/concurrency/timeout.ts";
import type { Services } from "./services.ts";

/** GitHub times out a webhook delivery after 10 s, and a delivery can incur this timeout in two batches. */
const IDENTITY_TIMEOUT_MS = 2000;

/** Returns null if the identity is not cached yet and the request fails or times out. The sweep logs the error. */
export function findIdentity({ github }: Services): Promise<AppIdentity | null> {
  return withTimeout(github.getIdentity(), IDENTITY_TIMEOUT_MS, null).catch(() => null);
}
