// A process that commits one row and then holds the database lock until it is killed.
import { setting } from "#/db/schema/index.ts";
import { openDatabaseFromEnv } from "#/test/support/database.ts";

const { db } = await openDatabaseFromEnv(JSON.parse(process.argv[2]));
await db.insert(setting).values({ key: "written by", value: "the holder" });
console.log("holding");
setInterval(() => {}, 1000);
