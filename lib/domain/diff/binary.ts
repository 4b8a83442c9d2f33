const SOURCE_EXTENSIONS = new Set(
  `asm asp aspx astro awk bash bat bazel bzl c cc cfg cgi cjs clj cljs cmake cmd coffee conf cpp cr cs cshtml csproj
  css cts cxx dart ejs elm env erb erl ex exs fish fs gemspec go gql gradle graphql groovy h hbs hcl hh hpp hs htm
  html inc ini ipynb java jl js json jsonc jsp jsx kt kts less lisp lua m md mdx mjs mk ml mm mts nim nix php phtml
  pl pm properties proto ps1 psm1 py pyw r rake rb rs s sass scala scss sh sol sql svelte svg swift tcl tf toml ts
  tsx txt vb vbs vue xml yaml yml zig zsh`.split(/\s+/),
);

const SOURCE_NAME_PATTERN =
  /^(?:(?:docker|container|make|gnumake|rake|gem|jenkins|just|proc|vagrant)file\b|\.\w*(?:rc|profile)$)/;

/** The control bytes that occur in text: tab, line feed, vertical tab, form feed, carriage return and escape. */
const TEXT_CONTROL_BYTES = new Set([0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x1b]);

/** Compressed data has the lowest control byte ratio of any binary format, about 0.1. */
const MIN_CONTROL_BYTE_RATIO = 0.04;

/**
 * A file is never binary if `path` has a source file name or `bytes` starts with a shebang, because a code comment can
 * contain any bytes. Any other file is binary if it has a NUL byte and a control byte ratio of at least
 * `MIN_CONTROL_BYTE_RATIO`.
 */
export function isBinaryData(path: string, bytes: Uint8Array): boolean {
  if (hasSourceName(path) || String.fromCharCode(...bytes.subarray(0, 2)) === "#!") return false;
  let controlByteCount = 0;
  for (const byte of bytes) if (byte < 0x20 && !TEXT_CONTROL_BYTES.has(byte)) controlByteCount++;
  return bytes.includes(0) && controlByteCount >= bytes.length * MIN_CONTROL_BYTE_RATIO;
}

function hasSourceName(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  return SOURCE_NAME_PATTERN.test(name) || SOURCE_EXTENSIONS.has(/\.([^.]+)$/.exec(name)?.[1] ?? "");
}
