import { ORPCError, ValidationError } from "@orpc/server";
import type { Logger } from "pino";
import * as z from "zod";
import { GitHubRateLimitError, GitHubUnavailableError } from "#/lib/adapters/github/errors.ts";
import {
  type ApiError,
  createUnavailableError,
  createValidationError,
  type ValidationIssue,
} from "./errors.ts";

const MAX_DEPTH = 32;
const MAX_ISSUES = 20;
const MAX_FIELD_LENGTH = 200;
const UNKNOWN_FIELD_MESSAGE = "is not a known field";

/** Returns an issue for the first key or string in `value` that is valid JSON but that Postgres cannot store. */
export function findUnstorableValue(value: unknown, path: string[] = []): ValidationIssue | null {
  if (typeof value === "string") {
    if (value.includes("\0")) return createIssue(path, "must not contain a NUL character");
    return value.isWellFormed() ? null : createIssue(path, "must not contain a lone surrogate");
  }
  if (typeof value !== "object" || value === null) return null;
  if (path.length > MAX_DEPTH)
    return createIssue(path.slice(0, 1), `is nested more than ${MAX_DEPTH} levels deep`);
  for (const [key, child] of Object.entries(value)) {
    const issue = findUnstorableValue(key, path) ?? findUnstorableValue(child, [...path, key]);
    if (issue) return issue;
  }
  return null;
}

/**
 * Returns an issue for each field of `input` that `schema` lacks, so that a misspelled filter is not ignored. Without
 * `schema`, every field is unknown.
 */
export function findUnknownFields(
  input: unknown,
  schema?: unknown,
  message = UNKNOWN_FIELD_MESSAGE,
): ValidationIssue[] {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return [];
  const knownFields = schema instanceof z.ZodObject ? schema.shape : {};
  return Object.keys(input)
    .filter((key) => !Object.hasOwn(knownFields, key))
    .slice(0, MAX_ISSUES)
    .map((key) => createIssue([key], message));
}

/** Converts `error` to an `ApiError`. An unexpected error is logged, and its details are not returned. */
export function toApiError(error: unknown, log: Logger, operation: string): ApiError {
  if (error instanceof GitHubRateLimitError) return createUnavailableError(`${error.message}.`);
  if (error instanceof GitHubUnavailableError) {
    log.warn({ err: error, operation }, "A request to GitHub failed");
    return createUnavailableError("GitHub is not responding. Try again shortly.");
  }
  if (error instanceof ORPCError && error.status !== 500) {
    return error.cause instanceof ValidationError
      ? createValidationError(...listValidationIssues(error.cause))
      : error;
  }
  const cause = error instanceof Error ? error.cause : null;
  // A response that failed validation can contain a secret, so only the issues are logged.
  const logFields =
    cause instanceof ValidationError ? { issues: listValidationIssues(cause) } : { err: error };
  log.error({ ...logFields, operation }, "An operation failed");
  return new ORPCError("INTERNAL_SERVER_ERROR", { message: "Internal server error. See the server's log." });
}

function listValidationIssues({ issues }: ValidationError): ValidationIssue[] {
  return (issues as z.core.$ZodIssue[])
    .flatMap((issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => createIssue([...issue.path, key], UNKNOWN_FIELD_MESSAGE))
        : createIssue(
            issue.path,
            issue.message.endsWith("received undefined") ? "is required" : issue.message,
          ),
    )
    .slice(0, MAX_ISSUES);
}

function createIssue(path: PropertyKey[], message: string): ValidationIssue {
  return { field: path.join(".").slice(0, MAX_FIELD_LENGTH) || "input", message };
}
