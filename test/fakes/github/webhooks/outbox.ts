import { createHmac, randomUUID } from "node:crypto";

const DELIVERY_TIMEOUT_MS = 10_000;
const FIRST_ATTEMPT_ID = 3_790_000_000_000_000_001n;

export type WebhookTarget = string | ((request: Request) => Response | Promise<Response>) | null;

export interface Delivery {
  guid: string;
  event: string;
  action: string | undefined;
  payload: Record<string, unknown>;
  /** The HTTP status of the latest attempt: 0 if there was no response, undefined before the first attempt. */
  status?: number;
  /** The error, if there was no response. */
  error?: unknown;
}

/** An entry in the App's delivery log. */
export interface DeliveryAttempt {
  id: bigint;
  delivery: Delivery;
  status: number;
  sentAt: number;
  isRedelivery: boolean;
}

/** Sends deliveries sequentially, in order. Like GitHub, it never retries automatically. */
export class WebhookOutbox {
  target: WebhookTarget = null;
  /** Every published delivery, whether sent, held or taken. */
  readonly deliveries: Delivery[] = [];
  readonly attempts: DeliveryAttempt[] = [];

  #heldDeliveries: Delivery[] | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  private readonly app: { id: number; webhookSecret: string };

  constructor(app: { id: number; webhookSecret: string }) {
    this.app = app;
  }

  publish(event: string, action: string | undefined, payload: Delivery["payload"]): void {
    const delivery = { guid: randomUUID(), event, action, payload };
    this.deliveries.push(delivery);
    if (this.#heldDeliveries) this.#heldDeliveries.push(delivery);
    else this.#enqueue(delivery);
  }

  redeliver({ delivery }: DeliveryAttempt): void {
    this.#enqueue(delivery);
  }

  hold(): void {
    this.#heldDeliveries ??= [];
  }

  /** Removes and returns the held deliveries. Later deliveries are still held. */
  take(): Delivery[] {
    return this.#heldDeliveries?.splice(0) ?? [];
  }

  /** Sends the held deliveries, and stops holding new ones. */
  release(): void {
    for (const delivery of this.take()) this.#enqueue(delivery);
    this.#heldDeliveries = undefined;
  }

  /** Resolves when every delivery that is not held has a response, including those enqueued while waiting. */
  async waitUntilDelivered(): Promise<void> {
    const awaitedQueue = this.#queue;
    await awaitedQueue;
    if (awaitedQueue !== this.#queue) await this.waitUntilDelivered();
  }

  /** Sends `delivery` immediately with its original GUID. Returns the status, or 0 if there was no response. */
  async send(delivery: Delivery): Promise<number> {
    const { target: webhookTarget } = this;
    if (webhookTarget === null) return 0;
    const [sentAt, isRedelivery] = [Date.now(), delivery.status !== undefined];
    const request = this.#buildRequest(
      typeof webhookTarget === "string" ? webhookTarget : "http://127.0.0.1/api/github/webhook",
      delivery,
    );
    try {
      // A signal inside a Request can be garbage-collected before it fires.
      const response = await (typeof webhookTarget === "string"
        ? fetch(request, { signal: AbortSignal.timeout(DELIVERY_TIMEOUT_MS) })
        : webhookTarget(request));
      await response.arrayBuffer();
      delivery.status = response.status;
    } catch (error) {
      delivery.status = 0;
      delivery.error = error;
    }
    const id = FIRST_ATTEMPT_ID + BigInt(this.attempts.length);
    this.attempts.push({ id, delivery, status: delivery.status, sentAt, isRedelivery });
    return delivery.status;
  }

  #enqueue(delivery: Delivery): void {
    if (this.target !== null) this.#queue = this.#queue.then(() => this.send(delivery));
  }

  #buildRequest(url: string, { guid, event, payload }: Delivery): Request {
    const body = JSON.stringify(payload);
    const headers = {
      // An idle connection could be reused just as the receiver closes it, and deliveries are not retried.
      connection: "close",
      "content-type": "application/json",
      "user-agent": "GitHub-Hookshot/fake",
      "x-github-delivery": guid,
      "x-github-event": event,
      "x-github-hook-installation-target-id": String(this.app.id),
      "x-github-hook-installation-target-type": "integration",
      "x-hub-signature-256": `sha256=${createHmac("sha256", this.app.webhookSecret).update(body).digest("hex")}`,
    };
    return new Request(url, {
      method: "POST",
      headers,
      body,
      redirect: "manual",
    });
  }
}
