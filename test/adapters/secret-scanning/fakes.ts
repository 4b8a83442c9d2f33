import { createHash } from "node:crypto";

/** Returns `length` pseudorandom base64 characters, derived from `seed`. */
export const generateBase64 = (length, seed = "") =>
  createHash("shake256", { outputLength: length }).update(seed).digest("base64").slice(0, length);

export const generateAlphanumeric = (length, seed = "") => generateBase64(length, seed).replace(/[+/]/g, "7");

export const buildPemMarker = (boundary, label = "RSA PRIVATE" + " KEY") => `-----${boundary} ${label}-----`;

/** Returns the lines between a PEM key's BEGIN and END markers. */
export const buildPemBody = ({
  seed = "",
  width = 64,
  lastLine = `${generateBase64(10, `${seed}last`)}==`,
} = {}) => [...[1, 2, 3].map((lineNumber) => generateBase64(width, `${seed}${lineNumber}`)), lastLine];

export const githubToken = `gh${"p"}_${generateAlphanumeric(36)}`;
