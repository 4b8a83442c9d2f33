import * as z from "zod";
import { getKeyDefinition, type KeyDefinition } from "./define-key.ts";
import { type KeyShape, toKeyShape } from "./key-shape.ts";
import { repositoryKeys } from "./repository-keys.ts";
import { POLICY_KEYS, type PolicyKey, policySchema } from "./schema.ts";
import type { PolicySectionName } from "./sections.ts";

export type KeyDescriptor = KeyDefinition & {
  name: PolicyKey;
  valueShape: KeyShape;
  isRepositoryKey: boolean;
};

export const DESCRIPTOR_BY_KEY = Object.fromEntries(
  POLICY_KEYS.map((name) => [name, buildKeyDescriptor(name)]),
) as Record<PolicyKey, KeyDescriptor>;

export function listSectionKeys(section: PolicySectionName): KeyDescriptor[] {
  return Object.values(DESCRIPTOR_BY_KEY).filter((descriptor) => descriptor.section === section);
}

function buildKeyDescriptor(name: PolicyKey): KeyDescriptor {
  const schema = policySchema.shape[name];
  const valueShape = toKeyShape(z.toJSONSchema(schema, { io: "input" }));
  return { ...getKeyDefinition(schema), name, valueShape, isRepositoryKey: name in repositoryKeys };
}
