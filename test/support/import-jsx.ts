import { readFileSync } from "node:fs";
import { registerHooks } from "node:module";
import { transformSync } from "esbuild";

/** Imports the `.tsx` module `specifier`. Node strips types, but does not compile JSX. */
export async function importJsxModule(specifier: string) {
  const hooks = registerHooks({
    // Next has no export map, so Node needs the file extension.
    resolve: (name, context, nextResolve) => nextResolve(name === "next/link" ? `${name}.js` : name, context),
    load(url, context, nextLoad) {
      if (!url.endsWith(".tsx")) return nextLoad(url, context);
      const { code } = transformSync(readFileSync(new URL(url), "utf8"), { loader: "tsx", jsx: "automatic" });
      return { format: "module", source: code, shortCircuit: true };
    },
  });
  return import(specifier).finally(() => hooks.deregister());
}
