const buildDefinitionSource = (name: string, parameters: string) =>
  `// Größe\nexport function ${name}(${parameters}) {\n  return 1;\n}\n`;
const buildCallerSource = (name: string) => `// Größe\nexport function show() {\n  return ${name}(1);\n}\n`;

const encodeAsIs = (text: string) => text;

/** Each file's name and the encoder of its text. */
const FILE_VARIANTS: [string, (text: string) => string | Buffer][] = [
  ["windows", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["mixed", (text) => text.replace("\n", "\r\n").trimEnd()],
  ["latin", (text) => Buffer.from(text, "latin1")],
  ["separators", (text) => text.replace("// ", "// \f\v\u0085")],
  ...["-rf", ":(top)*", 'say "a\\b"', "two\nlines", "że\u0301 😀/[id]", "__proto__"].map(
    (name): [string, typeof encodeAsIs] => [name, encodeAsIs],
  ),
];

const buildDefinitionFiles = (parameters: string) =>
  Object.fromEntries(
    FILE_VARIANTS.map(([name, encodeText], index) => [
      `${name}.ts`,
      encodeText(buildDefinitionSource(`total${index}`, parameters)),
    ]),
  );

const CALLER_FILES = Object.fromEntries(
  FILE_VARIANTS.map(([name, encodeText], index) => [
    `${name}-view.ts`,
    encodeText(buildCallerSource(`total${index}`)),
  ]),
);

/** For each of `FILE_VARIANTS`, a function gains the parameter `tax` on line 2, and another file calls it on line 3. */
export const EDGE_CASE_CHANGE = {
  baseFiles: { ...buildDefinitionFiles("net"), ...CALLER_FILES },
  headFiles: {
    ...buildDefinitionFiles("net, tax"),
    "wide.sql": Buffer.from("\uFEFFselect 1;\r\n", "utf16le"),
    "old-mac.c": "int a;\rint b;\r",
    "bundle.js": `${"var a=function(b){return b+1};".repeat(2000)}\n`,
  },
  definitionPaths: Object.keys(buildDefinitionFiles("")),
  callerPaths: Object.keys(CALLER_FILES),
};
