import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { parentPort, workerData } from "node:worker_threads";

const { url, secret, bodies, firstNumber, seconds } = workerData;
const CONNECTION_COUNT = 32;

const agent = new Agent({ keepAlive: true, maxSockets: CONNECTION_COUNT });
const responses = [];
let sentCount = 0;

async function sendDelivery() {
  const index = sentCount++;
  const body = bodies[index % bodies.length].replaceAll('"NUMBER"', firstNumber + index);
  const guid = randomUUID();
  const headers = {
    "content-type": "application/json",
    "x-github-delivery": guid,
    "x-github-event": "pull_request",
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  };
  const startedAt = performance.now();
  const [response] = await once(request(url, { method: "POST", agent, headers }).end(body), "response");
  await once(response.resume(), "end");
  responses.push({ guid, status: response.statusCode, durationMs: performance.now() - startedAt });
}

const startedAt = performance.now();
await Promise.all(
  Array.from({ length: CONNECTION_COUNT }, async () => {
    while (performance.now() - startedAt < seconds * 1000) await sendDelivery();
  }),
);
parentPort.postMessage({
  responses,
  requestsPerSecond: responses.length / ((performance.now() - startedAt) / 1000),
});
agent.destroy();
