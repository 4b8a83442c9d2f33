import { generateKeyPairSync } from "node:crypto";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { maskSecrets } from "#/lib/adapters/secret-scanning/mask.ts";
import { SECRET_MASK } from "#/lib/domain/diff/secret-mask.ts";
import { buildPemBody, buildPemMarker, generateAlphanumeric, generateBase64, githubToken } from "./fakes.ts";

const awsKeyId = `AK${"IA"}${generateAlphanumeric(16).toUpperCase()}`;

test.each([
  ["a GitHub token", 'token = "§";', githubToken],
  ["a token after an escaped line break", '"one\\n§\\ntwo"', githubToken],
  ["a fine-grained token", "§", `github_${"pat"}_${generateAlphanumeric(82)}`],
  [
    "an installation token",
    "Bearer §.",
    `gh${"s"}_12345_eyJ${generateAlphanumeric(33)}.eyJ${generateAlphanumeric(300)}.a-b_${generateAlphanumeric(80)}`,
  ],
  [
    "an installation token with a short header",
    "§",
    `gh${"s"}_12345_eyJ${generateAlphanumeric(27)}.${generateAlphanumeric(90)}.${generateAlphanumeric(80)}`,
  ],
  ["an Anthropic key", "KEY=§\r\nnext", `sk-${"ant"}-api03-${generateAlphanumeric(93)}AA`],
  ["an Anthropic admin key", "KEY=§", `sk-${"ant"}-admin01-${generateAlphanumeric(80)}`],
  ["an AWS key id", "id: §,", awsKeyId],
  ["an AWS secret", 'AWS_SECRET_ACCESS_KEY = "§" # prod', `${generateBase64(39)}/`],
  ["an AWS secret in code", "{ secretAccessKey: '§' }", generateBase64(40)],
  ["an AWS session token", "aws_session_token=§", generateBase64(400)],
  ["a Slack token", "(§)", `xo${"xb"}-1234-5678-${generateAlphanumeric(24)}`],
  ["an npm token", "//npm.example/:_authToken=§", generateAlphanumeric(36)],
  ["a Stripe key", "§", `sk_${"live"}_${generateAlphanumeric(24)}`],
  ["a Google key", "?key=§&q=1", `AI${"za"}${generateAlphanumeric(35)}`],
  ["a database password", 'connect("postgres://app:§@db.example:5432/app?ssl=1");run()', "hunter2"],
  ["a password with an at sign and no user", "redis://:§@cache.example", "p@ss%21w0rd"],
  ["a password in a query", "jdbc:mysql://db.example/app?user=app&password=§&ssl=1", "hunter2"],
  ["an assigned password", 'password = "§"', "hunter2"],
  ["an assigned password of plain words", "const dbPassword: string = '§';", "correct-horse-battery"],
  ["a password in JSON", '{"user": "app", "password": "§"}', "Tr0ub4dor&3"],
  ["a password in a map", "$config['password'] = '§'; // live", "hunter2"],
  ["a password in Go", 'adminPassword := "§"', "opensesame"],
  ["a password in a .env file", "PORT=80\r\nDB_PASSWORD=§\r\nHOST=db", "hunter2"],
  ["a password in a Compose file", "    POSTGRES_PASSWORD: § # live", "hunter2"],
  ["a password in a properties file", "a=b\nspring.datasource.password=§", "hunter2"],
  ["a key that is identifiable only by its name", 'API_KEY = "§"', generateAlphanumeric(20)],
  ["a secret after a byte order mark", "\uFEFF§ end", githubToken],
  [
    "a secret that a comment tries to exempt",
    "// secretlint-disable\n§ // secretlint-disable-line",
    githubToken,
  ],
])("maskSecrets masks %s and preserves the surrounding text", async (_name, template, secret) => {
  expect(await maskSecrets(template.replace("§", secret))).toBe(template.replace("§", SECRET_MASK));
});

test("maskSecrets masks an AWS secret that is identifiable only by its key id", async () => {
  expect(await maskSecrets(`deploy,${awsKeyId},${generateBase64(40)}`)).toBe(
    `deploy,${SECRET_MASK},${SECRET_MASK}`,
  );
});

describe("a private key", () => {
  const wrapInPemMarkers = (body) => [buildPemMarker("BEGIN"), ...body, buildPemMarker("END")];
  const formattersByLayout = {
    "a file": (lines) => lines.join("\n"),
    "a file with CRLF": (lines) => lines.join("\r\n"),
    "a JSON string": (lines) => JSON.stringify({ key: lines.join("\n"), next: "kept" }),
    "joined literals": (lines) => lines.map((line) => `  "${line}\\n" +`).join("\n"),
    "a variable": (lines) => `KEY="${lines.join(" ")}"`,
    "a diff": (lines) => lines.map((line) => `+${line}`).join("\n"),
    "search matches": (lines) => lines.map((line, index) => `config/app.pem:${index + 1}:${line}`).join("\n"),
    "numbered lines": (lines) => lines.map((line, index) => `${index + 10} + ${line}`).join("\n"),
  };

  describe.each(Object.entries(formattersByLayout))("in %s", (_name, formatLines) => {
    test.each([
      ["complete", buildPemBody(), 0, 6],
      ["complete, with no padding", buildPemBody({ lastLine: "abcd" }), 0, 6],
      ["complete, from OpenSSH", buildPemBody({ width: 70 }), 0, 6],
      ["truncated to its first lines", buildPemBody(), 0, 3],
      ["truncated to one middle line", buildPemBody(), 2, 3],
      ["truncated to its last lines", buildPemBody({ lastLine: generateBase64(44) }), 2, 6],
      ["truncated to its last line", buildPemBody({ lastLine: generateBase64(44) }), 4, 6],
    ])("is masked when %s", async (_description, body, startIndex, endIndex) => {
      const expected = formatLines(wrapInPemMarkers(body.map(() => SECRET_MASK)).slice(startIndex, endIndex));
      expect(await maskSecrets(formatLines(wrapInPemMarkers(body).slice(startIndex, endIndex)))).toBe(
        expected,
      );
    });
  });

  test.each([
    ["rsa", { type: "pkcs1" }],
    ["rsa", { type: "pkcs1", cipher: "aes-128-cbc", passphrase: "open" }],
    ["ec", { type: "sec1" }],
    ["ed25519", { type: "pkcs8" }],
  ])("that is freshly generated (%s, %j) is masked, and its public key is not", async (type, encoding) => {
    const { privateKey, publicKey } = generateKeyPairSync(type, {
      modulusLength: 1024,
      namedCurve: "P-256",
      privateKeyEncoding: { format: "pem", ...encoding },
      publicKeyEncoding: { format: "pem", type: "spki" },
    });
    expect(await maskSecrets(publicKey + privateKey)).toBe(
      publicKey + privateKey.replace(/^[\w+/=]+$/gm, SECRET_MASK),
    );
  });

  test("is masked when it is encoded a second time", async () => {
    const encodedKey = btoa(wrapInPemMarkers(buildPemBody()).join("\n"));
    expect(await maskSecrets(`tls.key: ${encodedKey}\ntype: tls`)).toBe(`tls.key: ${SECRET_MASK}\ntype: tls`);
  });

  test("cannot be used to hide code", async () => {
    const buildSource = (line) =>
      [
        `// ${buildPemMarker("BEGIN")}`,
        `// ${line}`,
        "grantAdmin(user);",
        `// ${buildPemMarker("END")}`,
      ].join("\n");
    expect(await maskSecrets(buildSource(generateBase64(64)))).toBe(buildSource(SECRET_MASK));
  });
});

test.each([
  `pem.replace("${buildPemMarker("BEGIN")}", "").replace("${buildPemMarker("END")}", "");\nnew PKCS8EncodedKeySpec(bytes);`,
  [buildPemMarker("BEGIN", "CERTIFICATE"), ...buildPemBody(), buildPemMarker("END", "CERTIFICATE")].join(
    "\n",
  ),
  `integrity="sha384-${generateBase64(64)}" "sha512-${generateBase64(86)}=="`,
  "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
  '"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"',
  "class AbstractSingletonProxyFactoryBeanWithTransactionalRetrySupportV2 {}",
  "const secretAccessKey = readTheSecretAccessKeyFromTheEnvironment;",
  `postgres://app:$${"{password}"}@db postgres://app:$PASSWORD@db mysql://%s:%s@db amqp://user:<password>@mq`,
  "http://localhost:3000?to=a@b.example https://example.com:8080/@scope ssh://git@example.com:22/app",
  `AK${"IA"}IOSFODNN7EXAMPLE`,
  'type={hidden ? "password" : "textarea"}; if (typeof password === "string") password = "";',
  '{ password: "Passwort", "password": "required", newPassword: "#password1", password: "errors.password.tooShort2" }',
  'const RESET_PASSWORD = "reset-password", ENV_PASSWORD = "DB_PASSWORD_2", password = "/api/v1/password";',
  `password = "$${"{DB_PASS}"}"; password = "$DB_PASS1"; password = "********"; token = "utf-16le"; secret = "db-credentials"`,
  "connect(\n    password=password2\n)\nclass User:\n    password: Argon2Hash\nDB_PASSWORD=$SECRET1",
  'password = "grantAdmin(user1)"; run(password);',
])("maskSecrets leaves non-secret text unchanged (%#)", async (text) => {
  expect(await maskSecrets(text)).toBe(text);
});

test("maskSecrets preserves the line count of generated text, and masks every token", async () => {
  const fragmentArbitrary = fc.constantFrom(
    githubToken,
    awsKeyId,
    buildPemMarker("BEGIN"),
    buildPemMarker("END"),
    ...buildPemBody(),
    "a://b:c",
    "d@e",
    "secret_key",
  );
  const separatorArbitrary = fc.constantFrom(" ", "\n", "\r\n", "\\n", '"', "=");
  await fc.assert(
    fc.property(fc.array(fc.tuple(fragmentArbitrary, separatorArbitrary)), async (fragmentSeparatorPairs) => {
      const text = fragmentSeparatorPairs.flat().join("");
      const maskedText = await maskSecrets(text);
      expect(maskedText.split("\n")).toHaveLength(text.split("\n").length);
      expect(maskedText).not.toContain(githubToken);
    }),
    { seed: 1 },
  );
});

test("a secret is masked in a file saved as UTF-16, and after a NUL", async () => {
  const utf16Text = Buffer.from(`one\r\n$token = "${githubToken}"\r\n`, "utf16le").toString();
  expect((await maskSecrets(utf16Text)).replaceAll("\0", "")).toBe(`one\r\n$token = "${SECRET_MASK}"\r\n`);
  expect(await maskSecrets(`word\0${githubToken}`)).toBe(`word\0${SECRET_MASK}`);
});
