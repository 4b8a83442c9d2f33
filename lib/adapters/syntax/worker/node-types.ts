// The grammars share most node type names, and no name listed here has conflicting meanings.
const toTypeSet = (names: string): Set<string> => new Set(names.split(/\s+/));

export const FUNCTION_NODE_TYPES =
  toTypeSet(`function_declaration generator_function_declaration function_signature
  method_definition method_signature abstract_method_signature function_definition method_declaration method_elem
  constructor_declaration local_function_statement delegate_declaration function_item function_signature_item
  macro_definition method singleton_method preproc_function_def`);

export const TYPE_NODE_TYPES =
  toTypeSet(`class_declaration abstract_class_declaration interface_declaration enum_declaration
  type_alias_declaration class_definition type_spec type_alias record_declaration annotation_type_declaration
  struct_declaration trait_declaration struct_item enum_item union_item trait_item type_item impl_item class module
  type_definition alias_declaration`);

/** In C these node types also match a reference to the type, which has no body. */
export const C_TYPE_SPECIFIER_NODE_TYPES = toTypeSet(
  "struct_specifier class_specifier enum_specifier union_specifier",
);

/** Variables, constants and fields. A node whose value is a function counts as a function. */
const VALUE_NODE_TYPES =
  toTypeSet(`variable_declarator public_field_definition field_definition property_signature pair
  enum_assignment assignment assignment_expression const_spec var_spec field_declaration enum_constant const_item
  static_item enum_variant property_declaration enum_member_declaration declaration enumerator preproc_def
  const_element enum_case`);

export const LAMBDA_NODE_TYPES =
  toTypeSet(`arrow_function function_expression generator_function lambda func_literal
  lambda_expression closure_expression anonymous_function do_block`);

export const CALL_NODE_TYPES =
  toTypeSet(`call_expression new_expression call method_invocation object_creation_expression
  invocation_expression function_call_expression member_call_expression nullsafe_member_call_expression
  scoped_call_expression macro_invocation jsx_opening_element jsx_self_closing_element composite_literal
  struct_expression`);

/** Includes lambdas, which make the definitions in them local. */
export const DEFINITION_NODE_TYPES = [
  ...FUNCTION_NODE_TYPES,
  ...TYPE_NODE_TYPES,
  ...C_TYPE_SPECIFIER_NODE_TYPES,
  ...VALUE_NODE_TYPES,
  ...LAMBDA_NODE_TYPES,
];

export const OUTLINE_NODE_TYPES = [...DEFINITION_NODE_TYPES, ...CALL_NODE_TYPES];
