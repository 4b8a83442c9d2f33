import type { Db } from "#/db/database.ts";
import { describeSetupLink } from "#/lib/cli/banner.ts";
import { withInstance } from "#/lib/cli/instance.ts";
import { issueSetupLink } from "#/lib/server/auth/setup-link.ts";
import { buildLocalUrl, type ServerSettings } from "#/lib/server/config/server-settings.ts";
import { openSecretCipher } from "#/lib/server/open-secret-cipher.ts";
import { loadSettings } from "#/lib/workflows/instance/settings.ts";

/** Restores access for a locked-out owner. The current owner is unchanged until the link is used. */
export function runSetupLinkCommand(): Promise<void> {
  return withInstance(printSetupLink);
}

export async function printSetupLink(db: Db, server: ServerSettings): Promise<void> {
  const { publicUrl } = await loadSettings({ db, secretCipher: await openSecretCipher(db, server) });
  const origin = server.publicUrl ?? publicUrl ?? buildLocalUrl(server.host, server.port);
  console.log(describeSetupLink(await issueSetupLink(db, origin)));
}
