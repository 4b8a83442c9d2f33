import { homedir } from "node:os";
import { join } from "node:path";

export function getCacheDirectory(...segments: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tribunal", ...segments);
}
