import { once } from "node:events";

/** Environment variables that open a server's inspector on a free loopback port. */
export const INSPECTOR_ENV = { NODE_OPTIONS: "--inspect=127.0.0.1:0" };

/** Connects to the inspectors whose URLs are in `serverOutput`: the server's, and its worker process's. */
export async function connectInspectors(serverOutput: string) {
  const urls = serverOutput.match(/ws:\/\/127\.0\.0\.1:\S+/g);
  if (!urls) throw new Error("serverOutput contains no inspector URL; start the server with INSPECTOR_ENV");
  const inspectors = await Promise.all(urls.map(connectInspector));
  return {
    async measureRetainedMegabytes(): Promise<number> {
      const heapSizesInMegabytes = await Promise.all(
        inspectors.map((inspector) => inspector.measureRetainedMegabytes()),
      );
      return heapSizesInMegabytes.reduce((sum, megabytes) => sum + megabytes);
    },
    /** Closes the connections, because a process does not exit while its inspector has one. */
    [Symbol.dispose](): void {
      for (const inspector of inspectors) inspector.close();
    },
  };
}

async function connectInspector(url: string) {
  const socket = new WebSocket(url);
  await once(socket, "open");

  async function sendCommand(method: string, params = {}) {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const [{ data }] = await once(socket, "message");
    const { result: commandResult, error } = JSON.parse(data);
    if (error) throw new Error(`Inspector command ${method} failed: ${error.message}`);
    return commandResult;
  }

  return {
    close: () => socket.close(),
    /** Returns the main thread's heap size after a full garbage collection. */
    async measureRetainedMegabytes(): Promise<number> {
      await sendCommand("HeapProfiler.collectGarbage");
      return (await sendCommand("Runtime.getHeapUsage")).usedSize / 2 ** 20;
    },
  };
}
