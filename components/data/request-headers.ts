/** The header in which proxy.ts passes the request path to server components. */
export const PATH_HEADER = "x-tribunal-path";
