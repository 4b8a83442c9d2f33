import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

export type SecretCipher = {
  /**
   * `purpose` is authenticated data that names the secret and its owner, so a ciphertext copied to another row does
   * not decrypt.
   */
  encrypt(secret: string, purpose: string): string;
  /** Returns null if `ciphertext` was encrypted with another key or `purpose`, or was modified. */
  decrypt(ciphertext: string, purpose: string): string | null;
  /** Derives a key for `purpose` that is independent of the encryption key. */
  deriveKey(purpose: string): string;
};

const CIPHER_ALGORITHM = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function createSecretCipher(secretKey: string): SecretCipher {
  const deriveSubkey = (keyPurpose: string): Buffer =>
    Buffer.from(hkdfSync("sha256", secretKey, "tribunal", keyPurpose, 32));
  const key = deriveSubkey("vault");
  return {
    encrypt(secret, purpose) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER_ALGORITHM, key, nonce).setAAD(Buffer.from(purpose));
      const encryptedBytes = Buffer.concat([cipher.update(secret), cipher.final()]);
      return Buffer.concat([nonce, cipher.getAuthTag(), encryptedBytes]).toString("base64url");
    },
    decrypt(ciphertext, purpose) {
      const bytes = Buffer.from(ciphertext, "base64url");
      const payloadStart = NONCE_BYTES + TAG_BYTES;
      try {
        const decipher = createDecipheriv(CIPHER_ALGORITHM, key, bytes.subarray(0, NONCE_BYTES), {
          authTagLength: TAG_BYTES,
        });
        decipher.setAAD(Buffer.from(purpose)).setAuthTag(bytes.subarray(NONCE_BYTES, payloadStart));
        return Buffer.concat([decipher.update(bytes.subarray(payloadStart)), decipher.final()]).toString();
      } catch {
        return null;
      }
    },
    deriveKey: (purpose) => deriveSubkey(`derived ${purpose}`).toString("base64url"),
  };
}
