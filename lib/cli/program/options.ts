import { InvalidArgumentError, Option } from "commander";
import { EFFORT_LEVELS } from "#/lib/domain/policy/effort.ts";

export function createEffortOption(): Option {
  return new Option("--effort <level>", "the reasoning and search effort (default: the policy's)").choices(
    EFFORT_LEVELS,
  );
}

export function parseNonNegativeNumber(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError(`"${text}" must be a number, such as 2.5.`);
  return Number(text);
}

export function parsePositiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError(`"${text}" must be a positive integer.`);
  return Number(text);
}

export function parseDollars(text: string): number {
  if (parseNonNegativeNumber(text) < 0.01) throw new InvalidArgumentError(`"${text}" must be at least 0.01.`);
  return parseNonNegativeNumber(text);
}

/** Parses `text` case-insensitively, because reports print severities in uppercase. */
export function parseFailOn(text: string): string {
  if (!/^(p0|p1|never)$/i.test(text)) throw new InvalidArgumentError(`"${text}" must be p0, p1 or never.`);
  return text.toLowerCase();
}
