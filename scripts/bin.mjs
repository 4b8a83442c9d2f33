#!/usr/bin/env node
// The entry point of dist/tribunal.js. The import is dynamic, so an older Node exits before it parses the program.
import "./require-node.mjs";

await import("../lib/cli/main.ts");
