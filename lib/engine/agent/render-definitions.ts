import { posix } from "node:path";
import {
  formatNumberedLines,
  type MaskedRepository,
  readLines,
} from "#/lib/engine/brief/masked-repository.ts";
import { findLeadingLine } from "#/lib/engine/related-code/leading-lines.ts";
import { loadMaskedOutline } from "#/lib/engine/related-code/masked-outline.ts";
import type { LocatedDefinition } from "#/lib/engine/related-code/symbol-finder.ts";
import { formatListing } from "./listing.ts";

export const DEFINITION_LIMITS = { definitionCount: 5, lineCount: 120, memberCount: 100 };

/** `qualifiedName` is a name with an optional owner, such as `total` or `Cart.total`. */
export async function selectDefinitions(
  maskedRepository: MaskedRepository,
  qualifiedName: string,
  path?: string,
): Promise<{ definitions: LocatedDefinition[]; otherDefinitions: LocatedDefinition[] }> {
  const [name = "", owner] = qualifiedName.match(/\w+/g)?.toReversed() ?? [];
  const resolvedDefinitions = await maskedRepository.symbols.findDefinitions(name, path);
  const normalizedPath = path && posix.normalize(path);
  // A wrapper has the name of the function that it calls, and the name resolves only to that function.
  const wrappers =
    normalizedPath && resolvedDefinitions.every((definition) => definition.path !== normalizedPath)
      ? await findFunctionsInFile(maskedRepository, name, normalizedPath)
      : [];
  const allDefinitions = [...wrappers, ...resolvedDefinitions];
  const ownerDefinitions = allDefinitions.filter((definition) => definition.owner === owner);
  const matchingDefinitions = ownerDefinitions.length > 0 ? ownerDefinitions : allDefinitions;
  // A constructor has the name of its type, whose result already shows or lists it.
  const outerDefinitions = matchingDefinitions.filter(
    (definition) => !matchingDefinitions.some((type) => isMemberOf(definition, type)),
  );
  const { local: localDefinitions, other: externalDefinitions = [] } = Object.groupBy(
    outerDefinitions,
    (definition) => (wrappers.length === 0 && definition.path === normalizedPath ? "local" : "other"),
  );
  const definitions = await Promise.all(
    (localDefinitions ?? externalDefinitions).map((definition, index) =>
      index < DEFINITION_LIMITS.definitionCount
        ? includeLeadingLines(maskedRepository, definition)
        : definition,
    ),
  );
  return { definitions, otherDefinitions: localDefinitions ? externalDefinitions : [] };
}

/** Extends `definition` to its doc comment and decorators. */
async function includeLeadingLines(
  maskedRepository: MaskedRepository,
  definition: LocatedDefinition,
): Promise<LocatedDefinition> {
  const lines = (await readLines(maskedRepository, "head", definition.path)) ?? [];
  return { ...definition, start: findLeadingLine(lines, definition.start) };
}

/** If `qualifiedName` resolves to the file at `path`, the definitions in other files are listed without their source. */
export async function renderDefinitions(
  maskedRepository: MaskedRepository,
  qualifiedName: string,
  path?: string,
): Promise<string> {
  const { definitions, otherDefinitions } = await selectDefinitions(maskedRepository, qualifiedName, path);
  if (definitions.length === 0)
    return `No definition was found${path ? ` for the name as ${path} uses it, so it may come from a library` : ""}. Try find_references.`;
  const sources = await Promise.all(
    definitions
      .slice(0, DEFINITION_LIMITS.definitionCount)
      .map((definition) => renderDefinition(maskedRepository, definition)),
  );
  const otherLocations = otherDefinitions
    .slice(0, DEFINITION_LIMITS.definitionCount)
    .map(formatRange)
    .join(", ");
  return formatListing(
    otherLocations ? [...sources, `[Other definitions with this name: ${otherLocations}.]`] : sources,
    definitions.length > DEFINITION_LIMITS.definitionCount,
  );
}

async function findFunctionsInFile(
  maskedRepository: MaskedRepository,
  name: string,
  path: string,
): Promise<LocatedDefinition[]> {
  const { definitions } = await loadMaskedOutline(path, maskedRepository.head.readFile);
  return definitions
    .filter((definition) => definition.name === name && definition.kind === "function" && !definition.isLocal)
    .map((definition) => ({ ...definition, path }));
}

function formatRange({ path, start, end }: LocatedDefinition): string {
  return `${path}:${start}-${end}`;
}

async function renderDefinition(
  maskedRepository: MaskedRepository,
  definition: LocatedDefinition,
): Promise<string> {
  const { path, start, end } = definition;
  const lines = (await readLines(maskedRepository, "head", path)) ?? [];
  const visibleLines = lines.slice(start - 1, Math.min(end, start + DEFINITION_LIMITS.lineCount - 1));
  const source = `${formatRange(definition)}\n${formatNumberedLines(visibleLines, start)}`;
  const nextLine = start + visibleLines.length;
  if (nextLine > end) return source;

  const outline = await loadMaskedOutline(path, maskedRepository.head.readFile);
  const omittedMembers = outline.definitions
    .filter((member) => member.end >= nextLine && isMemberOf({ ...member, path }, definition))
    .map((member) => `${member.owner}.${member.name} (${member.start}-${member.end})`);
  const memberList = `${omittedMembers.slice(0, DEFINITION_LIMITS.memberCount).join(", ")}${omittedMembers.length > DEFINITION_LIMITS.memberCount ? ", …" : ""}`;
  const memberHint = memberList && `, or find_definition for one of these members: ${memberList}`;
  return `${source}\n[Lines ${nextLine}-${end} are not shown. Use read_file${memberHint}.]`;
}

function isMemberOf(member: LocatedDefinition, type: LocatedDefinition): boolean {
  return (
    member.path === type.path &&
    member.owner === type.name &&
    type.start < member.start &&
    member.end <= type.end
  );
}
