import { hash } from "node:crypto";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { RequestRejectedError } from "#/test/fakes/model/rejection.ts";
import { checkVersion, matchRoute, parseJson, parseMessagesBody } from "#/test/fakes/model/request.ts";
import { type ErrorResponse, Responder } from "#/test/fakes/model/responder.ts";
import { type ProviderProtocol, sendJson } from "./protocol.ts";

const PROJECT_ID = "fake-project";
const GOOGLE_CLOUD_REGION = "europe-west1";
const OAUTH_SCOPE = "https://www.googleapis.com/auth/cloud-platform";
const ROUTE_PATTERN = new RegExp(
  `^/v1/projects/${PROJECT_ID}/locations/${GOOGLE_CLOUD_REGION}/publishers/anthropic/models/([^/:]+):(rawPredict|streamRawPredict)$`,
);

/** The HTTP statuses that Google's front end returns in its own error format, not the model service's. */
const GOOGLE_STATUS_BY_HTTP_STATUS = new Map([
  [401, "UNAUTHENTICATED"],
  [403, "PERMISSION_DENIED"],
  [404, "NOT_FOUND"],
  [429, "RESOURCE_EXHAUSTED"],
]);

const computeAccessToken = (apiKey: string): string => `access-${hash("sha256", apiKey)}`;

class VertexResponder extends Responder {
  protected override sendHttpError(errorResponse: ErrorResponse): void {
    const { status: code, message } = errorResponse;
    const status = GOOGLE_STATUS_BY_HTTP_STATUS.get(code);
    if (status) this.sendJson(code, [{ error: { code, message, status } }]);
    else super.sendHttpError(errorResponse);
  }
}

/** Uses workload identity credentials, because their file can set the token endpoint to the fake's URL. */
export const VERTEX_PROTOCOL: ProviderProtocol = {
  parseRequest(incomingRequest, body, apiKey) {
    const [, modelId = "", method] = matchRoute(incomingRequest, ROUTE_PATTERN);
    if (incomingRequest.headers.authorization !== `Bearer ${computeAccessToken(apiKey)}`)
      throw new RequestRejectedError("Request had invalid authentication credentials.", 401);
    const { anthropic_version, ...fields } = parseJson(body);
    checkVersion(anthropic_version);
    if ("model" in fields) throw new RequestRejectedError("model: Extra inputs are not permitted");
    if (Boolean(fields.stream) !== (method === "streamRawPredict"))
      throw new RequestRejectedError(`stream: does not match ${method}`);
    if (/-\d{8}$/.test(modelId))
      throw new RequestRejectedError(`Publisher model ${modelId} was not found.`, 404);
    return parseMessagesBody({ ...fields, model: decodeURIComponent(modelId).replace("@", "-") });
  },
  Responder: VertexResponder,
  async serveOtherRoute(incomingRequest, response, apiKey) {
    if (incomingRequest.method !== "POST" || incomingRequest.url !== "/v1/token") return false;
    const form = new URLSearchParams(await text(incomingRequest));
    const isValidTokenExchange =
      form.get("grant_type") === "urn:ietf:params:oauth:grant-type:token-exchange" &&
      form.get("scope") === OAUTH_SCOPE &&
      form.get("subject_token") === apiKey;
    return isValidTokenExchange
      ? sendJson(response, 200, {
          access_token: computeAccessToken(apiKey),
          token_type: "Bearer",
          expires_in: 3600,
        })
      : sendJson(response, 400, {
          error: "invalid_grant",
          error_description: "The subject token is invalid.",
        });
  },
  buildEnv(url, apiKey) {
    const directory = mkdtempSync(join(tmpdir(), "google-"));
    const credentials = {
      type: "external_account",
      audience: "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/fake/providers/fake",
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: `${url}/v1/token`,
      credential_source: { file: join(directory, "token") },
    };
    writeFileSync(credentials.credential_source.file, apiKey);
    writeFileSync(join(directory, "credentials.json"), JSON.stringify(credentials));
    return {
      TRIBUNAL_MODEL_PROVIDER: "vertex",
      CLOUD_ML_REGION: GOOGLE_CLOUD_REGION,
      ANTHROPIC_VERTEX_PROJECT_ID: PROJECT_ID,
      ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
      GOOGLE_APPLICATION_CREDENTIALS: join(directory, "credentials.json"),
    };
  },
};
