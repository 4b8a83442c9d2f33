import { crc32 } from "node:zlib";

const STRING_HEADER_TYPE = 7;
/** Four 4-byte fields: the total length, the headers length, the prelude CRC and the message CRC. */
const FRAME_OVERHEAD_BYTES = 16;

/** Encodes one frame of `application/vnd.amazon.eventstream` with a JSON payload. */
export function encodeFrame(headers: Record<string, string>, payload: object): Buffer {
  const headerBytes = Buffer.concat(
    Object.entries({ ...headers, ":content-type": "application/json" }).flatMap(([name, value]) => [
      Buffer.from([name.length]),
      Buffer.from(name),
      Buffer.from([STRING_HEADER_TYPE, value.length >> 8, value.length & 0xff]),
      Buffer.from(value),
    ]),
  );
  const payloadBytes = Buffer.from(JSON.stringify(payload));
  const frameLength = FRAME_OVERHEAD_BYTES + headerBytes.length + payloadBytes.length;
  const prelude = appendChecksum(
    Buffer.concat([encodeUint32(frameLength), encodeUint32(headerBytes.length)]),
  );
  return appendChecksum(Buffer.concat([prelude, headerBytes, payloadBytes]));
}

function appendChecksum(bytes: Buffer): Buffer {
  return Buffer.concat([bytes, encodeUint32(crc32(bytes))]);
}

function encodeUint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
