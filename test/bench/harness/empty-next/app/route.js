import { createHmac, timingSafeEqual } from "node:crypto";

export async function POST(request) {
  const body = Buffer.from(await request.arrayBuffer());
  const digest = createHmac("sha256", process.env.WEBHOOK_SECRET).update(body).digest("hex");
  const expectedSignature = Buffer.from(`sha256=${digest}`);
  const actualSignature = Buffer.from(request.headers.get("x-hub-signature-256") ?? "");
  const isSigned =
    actualSignature.length === expectedSignature.length &&
    timingSafeEqual(actualSignature, expectedSignature);
  return new Response(null, { status: isSigned ? 202 : 401 });
}
