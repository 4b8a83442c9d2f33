import { createHmac, hash } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { RequestRejectedError } from "#/test/fakes/model/rejection.ts";

export const AWS_REGION = "eu-west-1";
export const ACCESS_KEY_ID = "fake-access-key-id";

const AUTHORIZATION_PATTERN =
  /^AWS4-HMAC-SHA256 Credential=([^/]+)\/([^,]+), SignedHeaders=([^,]+), Signature=(\w+)$/;

/** Accepts `secret` as a Bedrock API key, or as the secret access key of a Signature Version 4 for `service`. */
export function checkAwsCredential(
  { method, url = "", headers }: IncomingMessage,
  body: Buffer,
  { secret, service }: { secret: string; service: string },
): void {
  if (headers.authorization === `Bearer ${secret}`) return;
  const [, keyId, scope, signedHeaders = "", signature] =
    AUTHORIZATION_PATTERN.exec(headers.authorization ?? "") ?? [];
  if (keyId !== ACCESS_KEY_ID)
    throw new RequestRejectedError(
      "The security token included in the request is invalid.",
      403,
      "UnrecognizedClientException",
    );

  const timestamp = String(headers["x-amz-date"]);
  const scopeParts = [timestamp.slice(0, 8), AWS_REGION, service, "aws4_request"];
  const headerNames = signedHeaders.split(";");
  const canonicalRequest = [
    method,
    // Every service but S3 encodes the path a second time.
    url.split("/").map(encodeURIComponent).join("/"),
    "",
    ...headerNames.map((name) => `${name}:${String(headers[name]).replace(/ +/g, " ")}`),
    "",
    signedHeaders,
    hash("sha256", body),
  ].join("\n");
  const stringToSign = ["AWS4-HMAC-SHA256", timestamp, scope, hash("sha256", canonicalRequest)].join("\n");
  const expectedSignature = [...scopeParts, stringToSign]
    .reduce(
      (signingKey, signingInput) => createHmac("sha256", signingKey).update(signingInput).digest(),
      Buffer.from(`AWS4${secret}`),
    )
    .toString("hex");
  if (signature === expectedSignature && scope === scopeParts.join("/") && headerNames.includes("host"))
    return;
  // Like the real service, the message quotes the signed headers, which include a session token.
  throw new RequestRejectedError(
    `The request signature does not match. x-amz-security-token:${headers["x-amz-security-token"] ?? ""}`,
    403,
    "InvalidSignatureException",
  );
}
