import * as z from "zod";

/** A GitHub login. A numeric value also matches an account ID. */
export const accountLoginSchema = z
  .string()
  .trim()
  .regex(/^@?[a-z\d][\w-]{0,38}$/i, "must be an account's name on GitHub")
  .transform((name) => name.replace(/^@/, "").toLowerCase());

export const secretTextSchema = z.string().trim().min(1, "must not be empty").max(1000);

export const settingSourceSchema = z
  .enum(["environment", "stored"])
  .nullable()
  .describe("The source of the setting. Null if it is not set");
