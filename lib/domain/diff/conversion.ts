/** The keys are stored in each iteration's scope and published in the API, so renaming one needs a migration. */
const DESCRIPTION_BY_CONVERSION = {
  utf16: "decoded from UTF-16",
  notebook: "notebook, with strings unescaped and images not read",
  dependency_list: "lock file, as a computed list of its dependency changes",
  invalid_text: "not valid UTF-8 or UTF-16 text, so \uFFFD replaces each byte that cannot be decoded",
};

/** The conversion from a file's bytes to the text sent to the model. Only `dependency_list` changes line numbers. */
export type TextConversion = keyof typeof DESCRIPTION_BY_CONVERSION;

export const TEXT_CONVERSIONS = Object.keys(DESCRIPTION_BY_CONVERSION) as TextConversion[];

export function describeConversion(conversion: TextConversion): string {
  return DESCRIPTION_BY_CONVERSION[conversion];
}
