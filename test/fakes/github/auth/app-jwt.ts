import { generateKeyPairSync, type KeyObject, verify } from "node:crypto";
import { HttpError } from "#/test/fakes/github/model/errors.ts";

const MAX_LIFETIME_SECONDS = 600;

let keyPair: { publicKey: KeyObject; privateKey: KeyObject } | undefined;

/** Returns the App's key pair, which is cached because generating it is the slowest part of startup. */
function getAppKeyPair() {
  keyPair ??= generateKeyPairSync("rsa", { modulusLength: 2048 });
  return keyPair;
}

/** Returns the App's private key in PKCS #1 format, as GitHub issues it. */
export function getAppPrivateKey(): string {
  return getAppKeyPair().privateKey.export({ type: "pkcs1", format: "pem" }).toString();
}

/** Throws a 401 if `jwt` is invalid. Uses the system clock, as the client does when signing. */
export function verifyAppJwt(jwt: string, appId: number): void {
  const [header = "", payload = "", signature = ""] = jwt.split(".");
  const signingInput = Buffer.from(`${header}.${payload}`);
  const isSignatureValid = verify(
    "sha256",
    signingInput,
    getAppKeyPair().publicKey,
    Buffer.from(signature, "base64url"),
  );
  if (!isSignatureValid || decodeJwtPart(header).alg !== "RS256")
    throw new HttpError(401, "A JSON web token could not be decoded");

  const { iss, iat, exp } = decodeJwtPart(payload);
  const nowSeconds = Date.now() / 1000;
  if (String(iss) !== String(appId)) throw new HttpError(401, "'Issuer' claim ('iss') must be the App's id");
  if (!Number.isInteger(iat) || iat > nowSeconds) {
    throw new HttpError(
      401,
      "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued",
    );
  }
  if (!Number.isInteger(exp) || exp <= nowSeconds) {
    throw new HttpError(
      401,
      "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires",
    );
  }
  if (exp > nowSeconds + MAX_LIFETIME_SECONDS) {
    throw new HttpError(401, "'Expiration time' claim ('exp') is too far in the future");
  }
}

function decodeJwtPart(encodedPart: string) {
  return JSON.parse(Buffer.from(encodedPart, "base64url").toString());
}
