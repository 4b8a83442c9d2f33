import { ANTHROPIC_PROTOCOL, FOUNDRY_PROTOCOL } from "./anthropic.ts";
import { BEDROCK_MANTLE_PROTOCOL, BEDROCK_PROTOCOL } from "./bedrock.ts";
import { OPENAI_PROTOCOL } from "./openai.ts";
import { VERTEX_PROTOCOL } from "./vertex.ts";

export const PROTOCOL_BY_PROVIDER = {
  anthropic: ANTHROPIC_PROTOCOL,
  bedrock: BEDROCK_PROTOCOL,
  "bedrock-mantle": BEDROCK_MANTLE_PROTOCOL,
  vertex: VERTEX_PROTOCOL,
  foundry: FOUNDRY_PROTOCOL,
  openai: OPENAI_PROTOCOL,
};

export type FakeProvider = keyof typeof PROTOCOL_BY_PROVIDER;
