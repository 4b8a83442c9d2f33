import { parseEnv } from "node:util";
import { EnvironmentError, type EnvironmentVariables } from "./variables.ts";

export function parseEnvFile(text: string): EnvironmentVariables {
  if (text.includes("\0")) throw new EnvironmentError(".env is not UTF-8 text; save it as UTF-8.");
  // Node silently drops a variable that follows a byte-order mark, an indent or a line of spaces.
  return parseEnv(text.replace(/\r\n?/g, "\n").replace(/^\s+/gm, "")) as EnvironmentVariables;
}
