// This module is imported first, and must use only features that older Node versions support.
import { readFileSync } from "node:fs";

// The path is valid both here and in the bundle in dist/.
const { engines } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const minMajorVersion = Number(engines.node.replace(">=", ""));

if (Number.parseInt(process.versions.node, 10) < minMajorVersion) {
  console.error(
    `Tribunal requires Node ${minMajorVersion} or later, but the current version is ${process.versions.node}.`,
  );
  process.exit(2);
}
