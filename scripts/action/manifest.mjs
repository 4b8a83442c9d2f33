/** The dependencies that neither the CLI's bundle nor a review loads. */
export const SERVER_ONLY_DEPENDENCIES = [
  ...["next", "next-auth", "react", "react-dom", "react-markdown", "remark-gfm", "refractor"],
  ...["lucide-react", "radix-ui", "recharts", "sonner", "nuqs", "@fontsource-variable/inter"],
  ...["@tanstack/react-query", "@orpc/tanstack-query", "swagger-ui-dist", "@electric-sql/pglite"],
];

/** Returns `manifest` with only the action's dependencies. `npm ci` installs that subset of the lock file. */
export function buildActionManifest(manifest) {
  const dependencies = Object.entries(manifest.dependencies).filter(
    ([name]) => !SERVER_ONLY_DEPENDENCIES.includes(name),
  );
  const { esbuild, "@octokit/types": overriddenTypes } = manifest.devDependencies;
  return {
    ...manifest,
    dependencies: Object.fromEntries(dependencies),
    devDependencies: { esbuild, "@octokit/types": overriddenTypes },
  };
}
