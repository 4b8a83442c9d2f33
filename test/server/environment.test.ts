import { generateKeyPairSync } from "node:crypto";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { readEnvironment } from "#/lib/server/config/environment.ts";

const privateKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
const pem = privateKey.export({ type: "pkcs1", format: "pem" }).toString();
const pemPath = join(mkdtempSync(join(tmpdir(), "key-")), "app.pem");
writeFileSync(pemPath, pem);

test("blank variables are treated as unset", () => {
  const environment = { ...readEnvironment({ PORT: "", DATABASE_URL: " ", ANTHROPIC_API_KEY: "\n" }) };
  expect(environment).toMatchObject({
    model: null,
    githubApp: null,
    github: { url: "https://github.com", token: null },
    server: { host: "127.0.0.1", port: 3000, databaseUrl: null, dataDir: resolve(".tribunal") },
  });
  expect(readEnvironment({ GITHUB_APP_ID: " ", GITHUB_CLIENT_SECRET: "s" }).unpairedVariables).toEqual([
    ["GITHUB_CLIENT_SECRET", "GITHUB_CLIENT_ID"],
  ]);
});

test.each(
  Object.entries({
    "real newlines": pem,
    "Windows newlines": pem.replaceAll("\n", "\r\n"),
    escapes: pem.replaceAll("\n", "\\n"),
    spaces: pem.replaceAll("\n", " "),
    "double quotes": JSON.stringify(pem),
    "single quotes": `'${pem}'`,
    base64: Buffer.from(pem).toString("base64"),
    "a path": pemPath,
    "a quoted path": `"${pemPath}"`,
  }),
)("a private key is parsed from a value with %s", (_format, GITHUB_PRIVATE_KEY) => {
  expect(readEnvironment({ GITHUB_APP_ID: "12", GITHUB_PRIVATE_KEY }).githubApp).toEqual({
    appId: 12,
    privateKey: privateKey.export({ type: "pkcs8", format: "pem" }),
  });
});

test.each([
  [undefined, "https://api.github.com"],
  ["https://GitHub.com/", "https://api.github.com"],
  ["https://acme.ghe.com", "https://api.acme.ghe.com"],
  ["https://git.example.com/", "https://git.example.com/api/v3"],
  ["http://127.0.0.1:8080", "http://127.0.0.1:8080/api/v3"],
])("GITHUB_URL %s has the API URL %s", (GITHUB_URL, apiUrl) => {
  expect(readEnvironment({ GITHUB_URL }).github.apiUrl).toBe(apiUrl);
});

test("GITHUB_TOKEN takes precedence over GH_TOKEN", () => {
  expect(readEnvironment({ GITHUB_TOKEN: "a", GH_TOKEN: "b" }).github.token).toBe("a");
  expect(readEnvironment({ GITHUB_TOKEN: "", GH_TOKEN: "b" }).github.token).toBe("b");
});

test("TRIBUNAL_ALLOWED_ACCOUNTS is parsed into lowercase logins", () => {
  const { server } = readEnvironment({ TRIBUNAL_ALLOWED_ACCOUNTS: "Acme, @octo-org,," });
  expect(server.allowedAccounts).toEqual(["acme", "octo-org"]);
});

test.each([
  ["PORT", "70000"],
  ["PORT", "eighty"],
  ["DATABASE_URL", "mysql://user:hunter2@localhost/app"],
  ["TRIBUNAL_URL", "tribunal.example.com"],
  ["TRIBUNAL_SWEEP_SECONDS", "-7"],
  ["LOG_LEVEL", "loud"],
  ["GITHUB_URL", "git.example.com"],
  ["GITHUB_APP_ID", "Iv1.abcdef"],
  ["GITHUB_PRIVATE_KEY", pem.slice(0, 400)],
  ["GITHUB_PRIVATE_KEY", "/no/such/key.pem"],
  ["ANTHROPIC_BASE_URL", "localhost:9000"],
])("an invalid %s throws a one-line error that omits its value", (name, value) => {
  const readInvalidEnvironment = () => ({ ...readEnvironment({ [name]: value }) });
  expect(readInvalidEnvironment).toThrow(new RegExp(`^${name} must [^\\n]+\\.$`));
  expect(readInvalidEnvironment).not.toThrow(value);
});

test("invalid server variables do not affect the model and GitHub settings", () => {
  const { model, github } = readEnvironment({
    ANTHROPIC_API_KEY: "key",
    PORT: "eighty",
    DATABASE_URL: "mysql://localhost",
    GITHUB_PRIVATE_KEY: "junk",
  });
  expect([model?.apiKey, github.url]).toEqual(["key", "https://github.com"]);
});
