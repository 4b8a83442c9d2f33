// Bundles the demo and runs it. Bundling is seconds faster than a loader that compiles 900 modules one at a time.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build, stop } from "esbuild";

/** Keeps `import.meta` at each source file's location, because modules find their data files through it. */
const sourceLocationPlugin = {
  name: "source-location",
  setup({ onLoad }) {
    onLoad({ filter: /\.(ts|mjs)$/ }, ({ path }) => {
      const location = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
      const contents = readFileSync(path, "utf8").replaceAll(
        /import\.meta\.(url|filename|dirname)/g,
        (_, key) => JSON.stringify(location[key]),
      );
      return { contents, loader: "ts" };
    });
  },
};

// The bundle imports packages, so it must be inside the checkout.
mkdirSync(".cache", { recursive: true });
const outputDirectory = mkdtempSync(resolve(".cache/demo-"));
process.on("exit", () => rmSync(outputDirectory, { recursive: true }));

await build({
  entryPoints: ["test/demo/main.ts"],
  outdir: outputDirectory,
  bundle: true,
  splitting: true,
  packages: "external",
  format: "esm",
  platform: "node",
  target: "node26",
  plugins: [sourceLocationPlugin],
  logLevel: "warning",
});
await stop();
await import(pathToFileURL(join(outputDirectory, "main.js")));
