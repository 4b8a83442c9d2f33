import { expect, test } from "vitest";
import { readServerSettings } from "#/lib/server/config/server-settings.ts";
import { EnvironmentError } from "#/lib/server/config/variables.ts";
import { openInstanceDatabase } from "#/lib/server/open-database.ts";

test.each(["package.json", "package.json/data"])(
  "a data directory at %s is a configuration error",
  async (path) => {
    const databasePromise = openInstanceDatabase(readServerSettings({ TRIBUNAL_DATA_DIR: path }));
    await expect(databasePromise).rejects.toThrow(EnvironmentError);
    await expect(databasePromise).rejects.toThrow(
      /^TRIBUNAL_DATA_DIR must be a directory .*one of its parents is a file/,
    );
  },
);
