import { mkdtempSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSecretCipher } from "#/lib/adapters/encryption/secret-cipher.ts";
import { openSecretCipher } from "#/lib/server/open-secret-cipher.ts";
import { openTestDatabase } from "#/test/support/database.ts";

test("a secret decrypts only with the same key and purpose and an unmodified ciphertext", () => {
  const cipher = createSecretCipher("a".repeat(32));
  const ciphertext = cipher.encrypt("sésame", "oauth-token");
  expect(cipher.decrypt(ciphertext, "oauth-token")).toBe("sésame");
  expect(cipher.encrypt("sésame", "oauth-token")).not.toBe(ciphertext);
  expect(cipher.decrypt(ciphertext, "webhook-secret")).toBeNull();
  expect(createSecretCipher("b".repeat(32)).decrypt(ciphertext, "oauth-token")).toBeNull();
  for (const tamperedCiphertext of [ciphertext.slice(0, -2), ciphertext.slice(0, 22), ""])
    expect(cipher.decrypt(tamperedCiphertext, "oauth-token")).toBeNull();
});

test("a process starts only with the key that encrypted the database's secrets", async () => {
  const { db, close } = await openTestDatabase();
  onTestFinished(close);
  const [dataDir, otherDataDir] = [1, 2].map(() => mkdtempSync(join(tmpdir(), "secret-cipher-")));
  const ciphertext = (await openSecretCipher(db, { secretKey: null, dataDir })).encrypt("secret", "test");
  const keyFilePath = join(dataDir, "secret-key");
  expect(statSync(keyFilePath).mode & 0o777).toBe(0o600);

  await expect(openSecretCipher(db, { secretKey: null, dataDir: otherDataDir })).rejects.toThrow(
    "Set TRIBUNAL_SECRET_KEY",
  );
  const secretKey = readFileSync(keyFilePath, "utf8").trim();
  expect((await openSecretCipher(db, { secretKey, dataDir: otherDataDir })).decrypt(ciphertext, "test")).toBe(
    "secret",
  );
});
