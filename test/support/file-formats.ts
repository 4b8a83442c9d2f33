import { createHash } from "node:crypto";

export const encodeUtf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

export function buildLfsPointer(content: string | Buffer) {
  const objectId = createHash("sha256").update(content).digest("hex");
  return `version https://git-lfs.github.com/spec/v1\noid sha256:${objectId}\nsize ${Buffer.byteLength(content)}\n`;
}

/** Builds a notebook in Jupyter's file format. `cellSource` starts on line 6, and each image is 90 kB. */
export function buildNotebook(cellSource: string, imageSeeds: number[] = []) {
  const outputs = imageSeeds.map((seed) => ({
    data: { "image/png": Buffer.alloc(67_500, seed).toString("base64"), "text/plain": ["<Figure>"] },
    output_type: "display_data",
  }));
  const cell = { cell_type: "code", source: cellSource.split(/(?<=\n)/), outputs };
  return `${JSON.stringify({ cells: [cell], nbformat: 4 }, null, 1)}\n`;
}

export const computeIntegrityHash = (seed: string) =>
  `sha512-${createHash("sha512").update(seed).digest("base64")}`;

/** `packages` maps a name to its version and to the fields that differ from those of a registry package. */
export function buildNpmLock(packages: Record<string, { version: string; [field: string]: unknown }>) {
  const packageEntries = Object.entries(packages).map(([name, { version, ...fields }]) => [
    `node_modules/${name}`,
    {
      version,
      resolved: `https://registry.npmjs.org/${name}/-/${name.split("/").at(-1)}-${version}.tgz`,
      integrity: computeIntegrityHash(name + version),
      ...fields,
    },
  ]);
  return `${JSON.stringify({ lockfileVersion: 3, packages: Object.fromEntries(packageEntries) }, null, 2)}\n`;
}
