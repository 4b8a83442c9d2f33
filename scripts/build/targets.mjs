import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { promisify } from "node:util";

const SHARED_FILES = ["package.json", "package-lock.json", "tsconfig.json", "scripts/build/targets.mjs"];

export const TARGETS = {
  cli: {
    outputDirectory: "dist",
    directories: ["lib", "db"],
    files: [...SHARED_FILES, "scripts/bin.mjs", "scripts/require-node.mjs"],
    build: buildCli,
  },
  web: {
    outputDirectory: ".next",
    directories: ["app", "components", "lib", "db"],
    files: [...SHARED_FILES, "next.config.ts", "proxy.ts", "postcss.config.json"],
    build: buildWeb,
  },
};

async function buildCli() {
  const { build } = await import("esbuild");
  rmSync("dist", { recursive: true, force: true });
  await build({
    entryPoints: {
      tribunal: "scripts/bin.mjs",
      "git-launcher": "lib/adapters/git/launcher/main.ts",
      "syntax-worker": "lib/adapters/syntax/worker/main.ts",
    },
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node26",
    external: [
      // These packages load WebAssembly or other files relative to their own location.
      ...["next", "@electric-sql/pglite", "web-tree-sitter", "@vscode/tree-sitter-wasm"],
      // These packages are large, and each is needed by only one provider.
      ...["@anthropic-ai/bedrock-sdk", "@anthropic-ai/vertex-sdk", "@anthropic-ai/foundry-sdk"],
      ...["google-auth-library", "openai"],
    ],
    // Bundled CommonJS packages still require Node's built-in modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    logLevel: "warning",
  });
}

async function buildWeb() {
  console.error("Building the web app…");
  await promisify(execFile)(process.execPath, ["node_modules/next/dist/bin/next", "build"], {
    env: { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
  });
}
