import { expect, test } from "vitest";
import { NON_PUBLIC_ADDRESS_MESSAGE, validateAddress } from "#/lib/adapters/outgoing-webhooks/address.ts";
import { createPublicOnlyLookup } from "#/lib/adapters/outgoing-webhooks/connection.ts";
import { allowedHostSchema, isPublicAddress } from "#/lib/adapters/outgoing-webhooks/guard.ts";

// The addresses here are only parsed. There is no DNS lookup and no connection.

const getUrlErrorMessage = (url: string, allowedHosts: string[] | "any" = []) =>
  validateAddress({ url, secret: null, allowedHosts }, false)?.message;

test("only public internet addresses are classified as public", () => {
  const privateAddresses = `0.0.0.0 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.192
    198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16 :: ::1 ::7f00:1 fe80::1 fec0::1 fd00:ec2::254 ff02::1
    ::ffff:127.0.0.1 ::ffff:a9fe:a9fe 64:ff9b::a00:1 2002:7f00:1:: 2001::1 2001:db8::1 nonsense`;
  expect(privateAddresses.split(/\s+/).filter(isPublicAddress)).toEqual([]);
  const publicAddresses = ["140.82.112.3", "172.32.0.1", "::ffff:140.82.112.3", "2606:50c0:8000::153"];
  expect(publicAddresses.filter(isPublicAddress)).toEqual(publicAddresses);
});

test("a private address is rejected in every URL notation", () => {
  const hosts =
    "localhost LOCALHOST. app.localhost 127.1 2130706433 0x7f.1 0177.0.0.1 0 [::1] [::ffff:10.0.0.1] ①⓪.0.0.1";
  for (const host of hosts.split(" "))
    expect(getUrlErrorMessage(`http://${host}/hook`), host).toBe(NON_PUBLIC_ADDRESS_MESSAGE);
  expect(getUrlErrorMessage("https://chat.example.com/hook")).toBeUndefined();
  expect(getUrlErrorMessage("file:///hook")).toContain("http or https");
});

test("the owner can allow a host or one of its ports, and the operator's URLs need no allowlist entry", () => {
  const allowedHosts = [" 10.0.0.5:8065", "FD00::1", "10.0.0.6:443"].map((host) =>
    allowedHostSchema.parse(host),
  );
  for (const url of ["http://10.0.0.5:8065/", "http://[fd00::1]:9/", "https://10.0.0.6/"])
    expect(getUrlErrorMessage(url, allowedHosts), url).toBeUndefined();
  for (const url of ["http://10.0.0.5/", "http://10.0.0.50:8065/", "http://10.0.0.6/"])
    expect(getUrlErrorMessage(url, allowedHosts), url).toBe(NON_PUBLIC_ADDRESS_MESSAGE);
  expect(getUrlErrorMessage("http://10.0.0.7/", "any")).toBeUndefined();

  for (const text of ["", "*.internal", "http://chat.internal", "10.0.0.0/8", "a@b", "chat:99999"])
    expect(allowedHostSchema.safeParse(text).success, text).toBe(false);
});

test("a hostname is rejected at connect time if it resolves to any private address", () => {
  const isLookupAllowed = (resolvedAddresses: string | string[]) => {
    const lookupResult = Array.isArray(resolvedAddresses)
      ? resolvedAddresses.map((address) => ({ address, family: 4 }))
      : resolvedAddresses;
    let callbackValue: unknown;
    createPublicOnlyLookup((_name, _options, callback) => callback(null, lookupResult))(
      "chat.example.com",
      {},
      (error, addresses) => {
        callbackValue = error ?? addresses;
      },
    );
    return callbackValue === lookupResult;
  };
  expect(["140.82.112.3", ["140.82.112.3"]].map(isLookupAllowed)).toEqual([true, true]);
  expect(["10.0.0.1", ["140.82.112.3", "10.0.0.1"]].map(isLookupAllowed)).toEqual([false, false]);
});
