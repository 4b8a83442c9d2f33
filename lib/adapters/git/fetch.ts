import type { Git } from "./process.ts";

export async function fetchRefspecs(git: Git, url: string, token: string, refspecs: string[]): Promise<void> {
  const credentials = Buffer.from(`x-access-token:${token}`).toString("base64");
  const authorizedGit = git.withOptions({
    env: { GIT_ALLOW_PROTOCOL: "https:http:file" },
    secrets: [credentials, token].filter(Boolean),
    config: {
      // GitHub rejects an empty token even for a public repository.
      ...(token && { "http.extraHeader": `Authorization: Basic ${credentials}` }),
      // Git would forward the Authorization header to a redirect's target.
      "http.followRedirects": "false",
      "http.lowSpeedLimit": "1",
      "http.lowSpeedTime": "120",
      "credential.helper": "",
      // Garbage collection must finish before the mirror's lock is released.
      "gc.autoDetach": "false",
      "maintenance.autoDetach": "false",
    },
  });

  const options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
  await authorizedGit
    .run(["fetch", ...options, "--end-of-options", url, ...refspecs])
    .catch((error: Error) => {
      // On a 401 git tries to prompt for credentials, and reports only that prompts are disabled.
      error.message = error.message.replace(
        /could not read Username.*/,
        token ? "the server rejected the access token" : "the server requires an access token",
      );
      throw error;
    });
}
