import * as z from "zod";
import type { PolicySectionName } from "./sections.ts";

export type KeyDefinition = {
  section: PolicySectionName;
  title: string;
  description: string;
  defaultValue: unknown;
  /** Whether saving a change syncs already reviewed pull requests. Other keys apply from the next iteration. */
  appliesImmediately?: true;
  /** The key is rarely changed, so the editor lists it under Advanced. */
  isAdvanced?: true;
  /** Whether the items of a string list can contain spaces. Otherwise the editor treats a space as a delimiter. */
  allowsSpaces?: true;
};

const keyDefinitionRegistry = z.registry<KeyDefinition>();

/**
 * The single definition of a policy key, from which the defaults, the editor, the manual and the JSON Schema are
 * derived. `defaultValue` is not a zod default, because a parsed layer must contain only the keys that it sets.
 */
export function definePolicyKey<Schema extends z.ZodType>({
  schema,
  ...definition
}: KeyDefinition & { schema: Schema; defaultValue: NoInfer<z.output<Schema>> }): Schema {
  const keySchema = schema.meta({ title: definition.title, description: definition.description });
  keyDefinitionRegistry.add<z.ZodType>(keySchema, definition);
  return keySchema;
}

/** `schema` must be a result of `definePolicyKey`. */
export function getKeyDefinition(schema: z.ZodType): KeyDefinition {
  return keyDefinitionRegistry.get(schema) as KeyDefinition;
}
