import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";

export interface GitObject {
  oid: string;
  type: string;
  content: Buffer;
}

/** Reads and writes a repository's loose objects, which is much faster than spawning git for each one. */
export class ObjectStore {
  private readonly directory: string;
  private readonly readPackedObject: (oid: string) => GitObject | undefined;

  constructor(directory: string, readPackedObject: (oid: string) => GitObject | undefined) {
    this.directory = directory;
    this.readPackedObject = readPackedObject;
  }

  writeObject(type: "blob" | "tree" | "commit", content: string | Buffer): string {
    const bytes = Buffer.concat([
      Buffer.from(`${type} ${Buffer.byteLength(content)}\0`),
      Buffer.from(content),
    ]);
    const oid = hash("sha1", bytes);
    const path = this.#getObjectPath(oid);
    if (existsSync(path)) return oid;

    // The atomic rename prevents a concurrent fetch from reading a partial file.
    const temporaryPath = join(this.directory, "tmp_object");
    writeFileSync(temporaryPath, deflateSync(bytes, { level: 1 }));
    mkdirSync(dirname(path), { recursive: true });
    renameSync(temporaryPath, path);
    return oid;
  }

  /** Reads the loose or packed object `oid`. Returns undefined unless `oid` is the full id of an existing object. */
  readObject(oid: string): GitObject | undefined {
    if (!/^[0-9a-f]{40}$/.test(oid)) return undefined;
    return this.readLooseObject(oid) ?? this.readPackedObject(oid);
  }

  readLooseObject(oid: string): GitObject | undefined {
    const path = this.#getObjectPath(oid);
    if (!existsSync(path)) return undefined;
    const bytes = inflateSync(readFileSync(path));
    const type = bytes.toString("latin1", 0, bytes.indexOf(" "));
    return { oid, type, content: bytes.subarray(bytes.indexOf(0) + 1) };
  }

  #getObjectPath(oid: string): string {
    return join(this.directory, oid.slice(0, 2), oid.slice(2));
  }
}
