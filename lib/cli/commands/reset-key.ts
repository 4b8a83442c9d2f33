import { UsageError } from "#/lib/cli/exit.ts";
import { withInstance } from "#/lib/cli/instance.ts";
import { describeKeySource, readOrCreateSecretKey } from "#/lib/server/config/secret-key.ts";
import { deleteKeyAndSecrets, isKeyMissing } from "#/lib/server/open-secret-cipher.ts";
import { printSetupLink } from "./setup-link.ts";

const CONFIRMATION_MESSAGE = `This deletes everything that was encrypted with the lost key:
- the App's credentials, the model provider's settings and the trackers' credentials, if they were entered in the browser
- the instance's spending limits, and its allowed accounts and hosts
- the URLs and secrets of accounts' and repositories' channels
- all user sessions
Reviews, findings, policies, lessons and spending are kept.
To proceed, stop every server and worker, and rerun this command with --yes.`;

export function runResetKeyCommand({ yes: isConfirmed }: { yes?: boolean }): Promise<void> {
  return withInstance(async (db, server) => {
    if (!(await isKeyMissing(db, server)))
      throw new UsageError(
        `The key in ${describeKeySource(server)} matches this database, so nothing was changed.`,
      );
    if (!isConfirmed) throw new UsageError(CONFIRMATION_MESSAGE);
    // Ensure that a new key exists before deleting anything.
    readOrCreateSecretKey(server);
    await deleteKeyAndSecrets(db);
    console.log(`The instance now uses the key in ${describeKeySource(server)}. Start the server.`);
    await printSetupLink(db, server);
  });
}
