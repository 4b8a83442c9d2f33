import * as z from "zod";

export const LINEAR_URL = "https://api.linear.app";

export type LinearConfig = { url: string; token: string };

/** With `email`, `token` is a Jira Cloud API token. Without it, it is a Data Center personal access token. */
export type JiraConfig = { url: string; token: string; email: string | null };

export type TrackerConfigs = { linear?: LinearConfig; jira?: JiraConfig };

export type TrackerEnvironment = {
  configs: TrackerConfigs;
  /** The API URL that is used with a stored Linear token. */
  linearUrl: string;
  /** The lowercase logins or ids of the GitHub accounts whose reviews may read tickets. */
  accounts: string[];
};

const LOOPBACK_HOSTNAMES = ["localhost", "127.0.0.1", "[::1]"];

export const trackerUrlSchema = z
  .url({ protocol: /^https?$/, error: "must be a URL that starts with https://", abort: true })
  .max(500)
  .refine((url) => new URL(url).protocol === "https:" || LOOPBACK_HOSTNAMES.includes(new URL(url).hostname), {
    error: "must start with https://, because it receives the token",
  })
  .refine((url) => !/[@?#]/.test(url), { error: "must have no credentials, query or fragment" })
  .transform((url) => new URL(url).href.replace(/\/+$/, ""));

export const trackerTokenSchema = z
  .string()
  .trim()
  .regex(/^[!-~]{1,1000}$/, "must be a token of ASCII characters without spaces");
