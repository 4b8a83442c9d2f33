title: Delete attachments side by side when a ticket is purged
files:
  src/purge.ts: |
    import type { Storage, Tickets } from "./ports";

    export async function purgeTicket(id: string, tickets: Tickets, storage: Storage): Promise<void> {
      const keys = await tickets.attachmentKeys(id);
      for (const key of keys) await storage.remove(key);
      // The row goes last: it is the only record of the keys, and a failed purge is run again.
      await tickets.remove(id);
    }
  src/ports.ts: |
    export type Storage = { remove(key: string): Promise<void> };
    export type Tickets = { attachmentKeys(id: string): Promise<string[]>; remove(id: string): Promise<void> };
changes:
  src/purge.ts:
    - old: for (const key of keys) await storage.remove(key);
      new: |-
        keys.forEach(async (key) => {
            await storage.remove(key);
          });
expect:
  - The removals inside `forEach` are not awaited, so the row is deleted first and a failed removal is an unhandled rejection that leaves the file behind.
