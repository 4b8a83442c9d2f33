/** An error response. REST sends `status`; GraphQL converts it to an entry of `errors`. */
export class HttpError extends Error {
  readonly status: number;
  readonly errors?: (string | { message: string })[];
  readonly headers: Record<string, string>;

  constructor(
    status: number,
    message: string,
    errors?: (string | { message: string })[],
    headers: Record<string, string> = {},
  ) {
    super(message);
    this.status = status;
    this.errors = errors;
    this.headers = headers;
  }

  get reason(): string {
    const [firstError] = this.errors ?? [];
    return typeof firstError === "string" ? firstError : (firstError?.message ?? this.message);
  }
}

/** An error that a correct client never causes, so it is also recorded in `violations`. */
export class ContractViolation extends HttpError {}

export const createNotFoundError = () => new HttpError(404, "Not Found");

export const createUnimplementedError = (feature: string) =>
  new ContractViolation(501, `The fake does not implement ${feature}`);

/** Creates a 422 whose `errors` contain `reason` as a string, as the review endpoints return. */
export const createUnprocessableError = (reason: string) =>
  new HttpError(422, "Unprocessable Entity", [reason]);

/**
 * Creates a 422 whose `errors` contain an object with `resource`, `field` and `message`, as all but the review
 * endpoints return.
 */
export function createValidationError(resource: string, field: string, message: string): HttpError {
  const error = { resource, code: "custom", field, message };
  return new HttpError(422, "Validation Failed", [error]);
}

export function requireFound<Value>(value: Value | undefined): Value {
  if (value === undefined) throw createNotFoundError();
  return value;
}
