import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { channelAddress } from "#/db/schema/index.ts";
import { readOwnerId, setOwnerId } from "#/lib/server/auth/owner.ts";
import { readEnvironment } from "#/lib/server/config/environment.ts";
import { openSecretCipher } from "#/lib/server/open-secret-cipher.ts";
import { editSettings, loadSettings } from "#/lib/workflows/instance/settings.ts";
import { createChannelAddressStore } from "#/lib/workflows/notifications/address-store.ts";
import { createTestDatabaseEnv, openDatabaseFromEnv, removeTestDatabase } from "#/test/support/database.ts";
import { runTribunal } from "#/test/support/production.ts";

test("a lost key is discarded only on request, and only the values that it encrypted are deleted", async () => {
  const env = await createTestDatabaseEnv();
  onTestFinished(() => removeTestDatabase(env));
  const { server } = readEnvironment(env);
  const keyPath = join(env.TRIBUNAL_DATA_DIR, "secret-key");
  const initialDatabase = await openDatabaseFromEnv(env);
  const settingsStore = {
    db: initialDatabase.db,
    secretCipher: await openSecretCipher(initialDatabase.db, server),
  };
  await editSettings(settingsStore, "owner", () => ({ modelKey: "the model key" }));
  await createChannelAddressStore(settingsStore, { kind: "account", id: 1 }).storeAddress(
    "team",
    { url: "https://chat.example", secret: null },
    "maintainer",
  );
  await setOwnerId(initialDatabase.db, 7);
  rmSync(keyPath);
  await expect(openSecretCipher(initialDatabase.db, server).finally(initialDatabase.close)).rejects.toThrow(
    "tribunal reset-key",
  );

  const runResetKey = (...flags: string[]) => runTribunal(["reset-key", ...flags], { env });
  expect(await runResetKey()).toMatchObject({ code: 2, stderr: expect.stringContaining("--yes") });
  expect(existsSync(keyPath)).toBe(false);
  expect(await runResetKey("--yes")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("/setup/open?key="),
  });
  expect(await runResetKey("--yes")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("nothing was changed"),
  });

  const { db, close } = await openDatabaseFromEnv(env);
  onTestFinished(close);
  expect(await loadSettings({ db, secretCipher: await openSecretCipher(db, server) })).toMatchObject({
    modelKey: null,
  });
  expect([await db.$count(channelAddress), await readOwnerId(db)]).toEqual([0, 7]);
});
