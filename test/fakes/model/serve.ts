import { createDirectoryScript, startModel } from "./index.ts";

const [directory, port = "0"] = process.argv.slice(2);
if (!directory || !/^\d+$/.test(port)) {
  console.error("Usage: node test/fakes/model/serve.ts <directory> [port]");
  process.exit(2);
}

const model = await startModel({ script: createDirectoryScript(directory), port: Number(port) });
console.log(`ANTHROPIC_BASE_URL=${model.url}\nANTHROPIC_API_KEY=${model.apiKey}`);

setInterval(() => {
  for (const violation of model.violations.splice(0)) console.error(`Rejected: ${violation}`);
}, 500);
