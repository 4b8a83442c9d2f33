import { RequestRejectedError } from "#/test/fakes/model/rejection.ts";
import { checkVersion, matchRoute, parseJson, parseMessagesBody } from "#/test/fakes/model/request.ts";
import { type ErrorResponse, Responder } from "#/test/fakes/model/responder.ts";
import { ACCESS_KEY_ID, AWS_REGION, checkAwsCredential } from "./aws-signature.ts";
import { encodeFrame } from "./event-stream.ts";
import type { ProviderProtocol } from "./protocol.ts";

/** The models can be invoked only through an inference profile that includes the region. */
const PROFILE_ID_PATTERN =
  /^(?:eu|global)\.anthropic\.(claude-[a-z]+(?:-\d)+|claude-haiku-4-5-20251001(?=-v1:0$))(?:-v1:0)?$/;

const EXCEPTIONS_BY_STATUS = new Map([
  [400, "ValidationException"],
  [404, "ResourceNotFoundException"],
  [429, "ThrottlingException"],
  [529, "ServiceUnavailableException"],
]);

class InvokeModelResponder extends Responder {
  protected override readonly streamContentType = "application/vnd.amazon.eventstream";

  protected override encodeEvent(type: string, fields: { error?: ErrorResponse }): Buffer | string {
    if (type === "ping") return "";
    if (type === "error") {
      const exceptionType =
        fields.error?.type === "overloaded_error"
          ? "serviceUnavailableException"
          : "modelStreamErrorException";
      return encodeFrame(
        { ":message-type": "exception", ":exception-type": exceptionType },
        { message: fields.error?.message },
      );
    }
    const bytes = Buffer.from(JSON.stringify({ type, ...fields })).toString("base64");
    return encodeFrame({ ":message-type": "event", ":event-type": "chunk" }, { bytes });
  }

  protected override sendHttpError({ status, type, message }: ErrorResponse): void {
    const exception = type.endsWith("Exception")
      ? type
      : (EXCEPTIONS_BY_STATUS.get(status) ?? "InternalServerException");
    this.response.setHeader(
      "x-amzn-errortype",
      `${exception}:http://internal.amazon.com/coral/com.amazon.bedrock/`,
    );
    this.sendJson(status === 529 ? 503 : status, { message });
  }
}

const buildAwsEnv = (secret: string) => ({
  TRIBUNAL_MODEL_PROVIDER: "bedrock",
  AWS_REGION,
  AWS_ACCESS_KEY_ID: ACCESS_KEY_ID,
  AWS_SECRET_ACCESS_KEY: secret,
  AWS_SESSION_TOKEN: `session-${secret}`,
});

/** InvokeModel reads the model and the streaming mode from the path, and the version from the body. */
export const BEDROCK_PROTOCOL: ProviderProtocol = {
  parseRequest(incomingRequest, body, secret) {
    const [, modelId = "", action] = matchRoute(
      incomingRequest,
      /^\/model\/([^/]+)\/(invoke|invoke-with-response-stream)$/,
    );
    checkAwsCredential(incomingRequest, body, { secret, service: "bedrock" });
    const model = PROFILE_ID_PATTERN.exec(decodeURIComponent(modelId))?.[1];
    if (!model) throw new RequestRejectedError("The provided model identifier is invalid.");
    const { anthropic_version, ...fields } = parseJson(body);
    checkVersion(anthropic_version);
    const extraField = ["model", "stream", "cache_control"].find((name) => name in fields);
    if (extraField) throw new RequestRejectedError(`${extraField}: Extra inputs are not permitted`);
    return parseMessagesBody({ ...fields, model, stream: action !== "invoke" });
  },
  Responder: InvokeModelResponder,
  buildEnv: (url, secret) => ({ ...buildAwsEnv(secret), ANTHROPIC_BEDROCK_BASE_URL: url }),
  schemaRejectionMessage: "Malformed input request: extraneous key [format] is not permitted.",
};

/** Bedrock's Messages API. */
export const BEDROCK_MANTLE_PROTOCOL: ProviderProtocol = {
  parseRequest(incomingRequest, body, secret) {
    matchRoute(incomingRequest, /^\/anthropic\/v1\/messages$/);
    try {
      checkAwsCredential(incomingRequest, body, { secret, service: "bedrock-mantle" });
    } catch (error) {
      throw new RequestRejectedError((error as Error).message, 401, "authentication_error");
    }
    checkVersion(incomingRequest.headers["anthropic-version"]);
    const fields = parseJson(body);
    const model = /^anthropic\.(.+)$/.exec(String(fields.model))?.[1];
    if (!model) throw new RequestRejectedError(`model: ${fields.model}`, 404, "not_found_error");
    return parseMessagesBody({ ...fields, model });
  },
  Responder,
  buildEnv: (url, secret) => ({
    ...buildAwsEnv(secret),
    ANTHROPIC_BEDROCK_MANTLE_BASE_URL: `${url}/anthropic`,
  }),
};
