import { expect, test } from "vitest";
import { buildManifestForm, getWebhookUrl } from "#/lib/workflows/instance/manifest.ts";
import { manifestSchema } from "#/test/fakes/github/registration/manifest.ts";

const githubUrl = "https://github.com";

const buildManifest = (publicUrl: string) =>
  JSON.parse(
    buildManifestForm({ publicUrl, githubUrl }, { name: "Tribunal", isPublic: false }, "state").manifest,
  );

test("webhooks are requested only if GitHub can reach the URL", () => {
  const hosts = [
    "localhost:3000",
    "127.0.0.1",
    "[::1]",
    "10.0.0.5",
    "buildbox",
    "ci.internal",
    "ci.example.com",
  ];
  const listReachableHosts = (githubUrl: string) =>
    hosts.filter((host) => getWebhookUrl({ publicUrl: `http://${host}`, githubUrl }));
  expect(listReachableHosts(githubUrl)).toEqual(["ci.example.com"]);
  expect(listReachableHosts("https://git.example.com")).toEqual(hosts.slice(3));
});

test("the manifest has a callback URL for both loopback hostnames", () => {
  expect(buildManifest("http://127.0.0.1:3000").callback_urls).toEqual([
    "http://127.0.0.1:3000/api/auth/callback/github",
    "http://localhost:3000/api/auth/callback/github",
  ]);
});

test("the fake GitHub's schema accepts the App manifest, and rejects invalid manifests", () => {
  const manifest = buildManifest("https://ci.example.com");
  const isAccepted = (overrides: object) => manifestSchema.safeParse({ ...manifest, ...overrides }).success;
  expect(isAccepted({})).toBe(true);
  const invalidOverrides = [
    { hook_attributes: { url: "http://localhost:3000/api/github/webhook" } },
    { hook_attributes: undefined },
    { default_events: ["installation"] },
    { default_events: ["installation_repositories"] },
    { default_permissions: { metadata: "read" } },
  ];
  expect(invalidOverrides.filter(isAccepted)).toEqual([]);
});
