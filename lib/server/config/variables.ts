import * as z from "zod";

export type EnvironmentVariables = Record<string, string | undefined>;

/** A configuration error. The message is one line and never includes the variable's value. */
export class EnvironmentError extends Error {}

/** Parses the variables in `shape`. A blank variable is treated as unset. */
export function parseVariables<Shape extends z.ZodRawShape>(
  env: EnvironmentVariables,
  shape: Shape,
): z.output<z.ZodObject<Shape>> {
  const variableEntries = Object.keys(shape).map((name) => [name, env[name]?.trim() || undefined]);
  const parseResult = z.object(shape).safeParse(Object.fromEntries(variableEntries));
  if (parseResult.success) return parseResult.data;
  const issueMessages = parseResult.error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`);
  throw new EnvironmentError(issueMessages.join(" "));
}

export const optionalTextSchema = z.string().optional();

export const httpUrlSchema = z
  .url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" })
  .transform((url) => new URL(url).href.replace(/\/+$/, ""));

export function createIntegerSchema(min: number, max: number, errorMessage: string): z.ZodType<number> {
  return z
    .string()
    .transform((text) => (/^\d+$/.test(text) ? Number(text) : Number.NaN))
    .pipe(
      z.number({ error: errorMessage }).min(min, { error: errorMessage }).max(max, { error: errorMessage }),
    );
}
