import { hasPrivateHostname, isHostAllowed } from "./guard.ts";

/** The URL and the secret appear in no policy, page or log. */
export type WebhookAddress = {
  url: string;
  secret: string | null;
  /** The hosts that may have a private address, or "any" for a URL from the operator's environment variables. */
  allowedHosts: string[] | "any";
};

export type WebhookAddressError = { field: "URL" | "secret"; message: string };

export const NON_PUBLIC_ADDRESS_MESSAGE =
  "resolves to an address that is not public, and its host is not in the owner's allowlist";

export function mustBePublic({ url, allowedHosts }: WebhookAddress): boolean {
  return allowedHosts !== "any" && !isHostAllowed(new URL(url), allowedHosts);
}

/** Returns null if `address` is valid. The error never includes the URL. */
export function validateAddress(
  address: WebhookAddress | null,
  mustSign: boolean,
): WebhookAddressError | null {
  const url = address && URL.canParse(address.url) ? new URL(address.url) : null;
  if (!address || !url || !["http:", "https:"].includes(url.protocol))
    return { field: "URL", message: "must be the http or https URL of the channel" };
  if (url.username || url.password)
    return { field: "URL", message: "must not contain a user name or a password" };
  if (mustBePublic(address) && hasPrivateHostname(url))
    return { field: "URL", message: NON_PUBLIC_ADDRESS_MESSAGE };
  return mustSign && !address.secret
    ? { field: "secret", message: "must be set to sign the channel's requests" }
    : null;
}
