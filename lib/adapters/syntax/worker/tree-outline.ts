import type { Node } from "web-tree-sitter";
import { computeArity, normalizeSignature } from "#/lib/adapters/syntax/parameters.ts";
import type { CallSite, CodeDefinition, LineSpan, Outline } from "#/lib/adapters/syntax/types.ts";
import { findField, findNodeName } from "./names.ts";
import {
  C_TYPE_SPECIFIER_NODE_TYPES,
  CALL_NODE_TYPES,
  DEFINITION_NODE_TYPES,
  FUNCTION_NODE_TYPES,
  LAMBDA_NODE_TYPES,
  OUTLINE_NODE_TYPES,
  TYPE_NODE_TYPES,
} from "./node-types.ts";

/** A definition or lambda that encloses the current node. */
type EnclosingScope = { endIndex: number; owner: string | null; isLocal: boolean };

const CONSTRUCTOR_NAMES = new Set(["constructor", "__init__", "initialize", "__construct"]);
const PARAMETER_LIST_PATTERN = /^(?:parameter_list|formal_parameters)$/;
const MAX_HEADER_CHARACTERS = 2_000;

export function buildOutlineFromTree(root: Node, text: string, { hasCalls }: { hasCalls: boolean }): Outline {
  const outline: Outline = { definitions: [], calls: [] };
  const scopes: EnclosingScope[] = [];

  for (const node of root.descendantsOfType(hasCalls ? OUTLINE_NODE_TYPES : DEFINITION_NODE_TYPES)) {
    if (!node.isNamed) continue;
    // Each property of a node, except its start, is a call into WebAssembly.
    const { type } = node;
    while ((scopes.at(-1)?.endIndex ?? Number.POSITIVE_INFINITY) <= node.startIndex) scopes.pop();
    const { owner = null, isLocal = false } = scopes.at(-1) ?? {};

    if (CALL_NODE_TYPES.has(type)) {
      const call = readCall(node);
      if (call) outline.calls.push(call);
    } else if (LAMBDA_NODE_TYPES.has(type)) {
      scopes.push({ endIndex: node.endIndex, owner: null, isLocal: true });
    } else {
      const definition = readDefinition(node, text, { owner, isLocal });
      // A field and its declarator are two nodes for one definition.
      if (
        !definition ||
        (definition.kind === "value" && isDuplicateDefinition(definition, outline.definitions.at(-1)))
      )
        continue;
      outline.definitions.push(definition);
      const isFunction = definition.kind === "function";
      scopes.push({
        endIndex: node.endIndex,
        owner: isFunction ? null : definition.name,
        isLocal: isLocal || isFunction,
      });
    }
  }
  return outline;
}

function isDuplicateDefinition(
  { name, nameLine }: CodeDefinition,
  previousDefinition: CodeDefinition | undefined,
): boolean {
  return previousDefinition?.name === name && previousDefinition.nameLine === nameLine;
}

function readDefinition(
  node: Node,
  text: string,
  scope: Omit<EnclosingScope, "endIndex">,
): CodeDefinition | null {
  const { type } = node;
  const isType = TYPE_NODE_TYPES.has(type) || C_TYPE_SPECIFIER_NODE_TYPES.has(type);
  const callableNode = isType ? null : findCallable(node, scope.isLocal);
  if (!isType && !callableNode && scope.isLocal) return null;
  const body = findField(callableNode ?? node, "body");
  if (C_TYPE_SPECIFIER_NODE_TYPES.has(type) && !body) return null;
  const nodeName = findNodeName(isType ? findField(node, "name", "declarator", "type") : node);
  if (!nodeName) return null;

  const owner = findOwnerName(node) ?? scope.owner;
  // A record has the parameters of its constructor.
  const parameters = isType
    ? (node.namedChildren.find((child) => PARAMETER_LIST_PATTERN.test(child.type)) ?? null)
    : callableNode && findParameters(callableNode);
  // The header of a function or field with no body is the whole node. A type's members and a constant's value are
  // excluded.
  const headerEndIndex =
    body?.startIndex ??
    (isType
      ? (parameters?.endIndex ?? node.startIndex)
      : (findField(node, "value", "right")?.startIndex ?? node.endIndex));
  const header = text.slice(
    node.startIndex,
    Math.min(headerEndIndex, node.startIndex + MAX_HEADER_CHARACTERS),
  );
  const lineSpan = getNodeLines(node);
  return {
    ...lineSpan,
    ...nodeName,
    ...(owner && CONSTRUCTOR_NAMES.has(nodeName.name) && { name: owner }),
    kind: isType ? "type" : callableNode ? "function" : "value",
    owner,
    isLocal: scope.isLocal,
    headerEnd: Math.max(lineSpan.start + header.trimEnd().split("\n").length - 1, nodeName.nameLine),
    signature: normalizeSignature(header),
    arity: (callableNode ?? parameters) && computeArity(parameters ? getListText(parameters) : ""),
  };
}

/** Returns the node that contains the parameters and the body, or null if `node` does not define a function. */
function findCallable(node: Node, isLocal: boolean): Node | null {
  if (FUNCTION_NODE_TYPES.has(node.type)) return node;
  const valueNode = findField(node, "value", "right");
  if (!valueNode) return !isLocal && findParameters(node) ? node : null;
  if (LAMBDA_NODE_TYPES.has(valueNode.type)) return valueNode;
  // As in `const save = memoize((draft) => …)`.
  const isWrapper =
    valueNode.type === "call_expression" && findField(valueNode, "function")?.type === "identifier";
  const firstArgument = isWrapper ? findField(valueNode, "arguments")?.firstNamedChild : null;
  return firstArgument && LAMBDA_NODE_TYPES.has(firstArgument.type) ? firstArgument : null;
}

/** In C the parameters belong to a declarator, which can be nested at any depth. */
function findParameters(node: Node): Node | null {
  const declarator =
    node.type === "reference_declarator" ? node.firstNamedChild : findField(node, "declarator");
  return findField(node, "parameters", "parameter") ?? (declarator && findParameters(declarator));
}

/** Go and C++ define a method outside its type. */
function findOwnerName(node: Node): string | undefined {
  const receiver = findField(node, "receiver")?.firstNamedChild;
  if (receiver) return findNodeName(findField(receiver, "type"))?.name;
  const declarator = node.type === "function_definition" ? findField(node, "declarator") : null;
  return declarator ? /^[^(]*?(\w+)::\w+\s*\(/.exec(declarator.text.slice(0, 200))?.[1] : undefined;
}

function getListText(listNode: Node): string {
  if (listNode.childCount === 0) return listNode.text;
  return listNode.children
    .filter(({ type }) => !/comment|^[()]$/.test(type))
    .map((child) => child.text)
    .join("");
}

function readCall(node: Node): CallSite | null {
  const callee =
    findField(node, "function", "constructor", "method", "macro", "name", "type") ?? node.firstNamedChild;
  const calleeName = findNodeName(callee);
  // Ruby's `Parser.new` calls a constructor.
  const nodeName =
    calleeName?.name === "new" && node.type === "call"
      ? findNodeName(findField(node, "receiver"))
      : calleeName;
  if (!nodeName) return null;
  const argumentList =
    findField(node, "arguments") ?? (node.lastNamedChild?.type === "arguments" ? node.lastNamedChild : null);
  const argumentTypes = argumentList?.namedChildren
    .map(({ type }) => type)
    .filter((type) => !type.includes("comment"));
  const isCountable = argumentTypes?.every(
    (type) => !/spread|splat|variadic|^pair$|block_argument/.test(type),
  );
  const { start, end } = getNodeLines(node);
  return {
    start,
    end,
    ...nodeName,
    argumentCount: argumentTypes && isCountable ? argumentTypes.length : null,
  };
}

/** A C directive includes its line feed, so it ends at column 0 of the next line. */
function getNodeLines({ startPosition, endPosition }: Node): LineSpan {
  const start = startPosition.row + 1;
  return { start, end: Math.max(start, endPosition.row + Number(endPosition.column > 0)) };
}
