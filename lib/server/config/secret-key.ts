import { randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ServerSettings } from "./server-settings.ts";
import { EnvironmentError } from "./variables.ts";

/** Returns TRIBUNAL_SECRET_KEY, else the content of the key file, else null. */
export function readSecretKey(server: ServerSettings): string | null {
  const keyFilePath = getKeyFilePath(server);
  return server.secretKey ?? ((existsSync(keyFilePath) && readFileSync(keyFilePath, "utf8").trim()) || null);
}

/** The variable name or file path of the key, for error messages. */
export function describeKeySource(server: ServerSettings): string {
  return server.secretKey ? "TRIBUNAL_SECRET_KEY" : getKeyFilePath(server);
}

/** Creating a hard link is atomic, so processes that start concurrently get the same key. */
export function readOrCreateSecretKey(server: ServerSettings): string {
  const keyFilePath = getKeyFilePath(server);
  if (!server.secretKey && !existsSync(keyFilePath)) {
    const temporaryFilePath = `${keyFilePath}.${randomBytes(6).toString("hex")}`;
    writeFileSync(temporaryFilePath, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(temporaryFilePath, keyFilePath);
    } catch (error) {
      if (!existsSync(keyFilePath)) throw error;
    } finally {
      rmSync(temporaryFilePath);
    }
  }
  const key = readSecretKey(server);
  if (key === null)
    throw new EnvironmentError(`${keyFilePath} is empty. Restore the key, or delete the file.`);
  return key;
}

function getKeyFilePath({ dataDir }: ServerSettings): string {
  return join(dataDir, "secret-key");
}
