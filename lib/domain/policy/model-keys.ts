import * as z from "zod";
import { definePolicyKey } from "./define-key.ts";
import { createListSchema, listItemSchema, textSchema } from "./fields.ts";

export const roleModelsSchema = z.strictObject({
  reviewers: textSchema.optional().meta({ title: "Reviewers" }),
  critic: textSchema.optional().meta({ title: "Critic" }),
  judge: textSchema.optional().meta({ title: "Judge" }),
  fixer: textSchema.optional().meta({ title: "Fixer" }),
});

export const modelKeys = {
  role_models: definePolicyKey({
    section: "reviewers",
    title: "Models by role",
    description:
      "Another model for the reviewers, the critic, the judge or the fixer. Each model has its own cache.",
    schema: roleModelsSchema,
    defaultValue: {},
    isAdvanced: true,
  }),
  fallback_model: definePolicyKey({
    section: "reviewers",
    title: "Fallback model",
    description: "A role restarts on this model after a refusal or a lasting overload.",
    schema: textSchema.nullable(),
    defaultValue: null,
    isAdvanced: true,
  }),
};

export const allowedModelsKey = definePolicyKey({
  section: "limits",
  title: "Allowed models",
  description:
    "The only models that a policy can choose. If the list is empty, it can choose any model with a price.",
  schema: createListSchema(listItemSchema),
  defaultValue: [],
});
