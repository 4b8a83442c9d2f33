import { ORPCError } from "@orpc/server";

export type ApiError = ORPCError<string, unknown>;

export type ValidationIssue = { field: string; message: string };

export function createValidationError(...issues: ValidationIssue[]): ApiError {
  const message = issues.map(({ field, message }) => `${field}: ${message}`).join("; ");
  return new ORPCError("BAD_REQUEST", { message, data: { issues } });
}

export function createForbiddenError(message: string): ApiError {
  return new ORPCError("FORBIDDEN", { message });
}

export function createNotFoundError(resourceName: string): ApiError {
  return new ORPCError("NOT_FOUND", { message: `There is no such ${resourceName}, or you may not see it.` });
}

/** Creates the error for a valid request that conflicts with the current state. */
export function createConflictError(message: string): ApiError {
  return new ORPCError("CONFLICT", { message });
}

export function createUnavailableError(message: string): ApiError {
  return new ORPCError("SERVICE_UNAVAILABLE", { message });
}
