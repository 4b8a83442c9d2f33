import { getCurrentRuntime } from "#/lib/server/current-runtime.ts";

function handleApiRequest(request: Request): Promise<Response> {
  return getCurrentRuntime().api.handleRequest(request);
}

export {
  handleApiRequest as DELETE,
  handleApiRequest as GET,
  handleApiRequest as PATCH,
  handleApiRequest as POST,
  handleApiRequest as PUT,
};
