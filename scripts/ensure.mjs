// Installs missing dependencies and builds outdated targets: node scripts/ensure.mjs [cli] [web]
import { ensureTargets } from "./build/ensure.mjs";

await ensureTargets(process.argv.slice(2));
