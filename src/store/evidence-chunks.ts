import { createHash, randomUUID } from "node:crypto";
import { open, unlink, type FileHandle } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Pool } from "pg";
import { limitName, type Limits } from "../values/limits.js";
import { Refusal } from "../values/refusal.js";

export type ByteSource = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

interface Content {
  readonly sha256: string;
  readonly size: number;
}

/** Part of the stored format: uploads of one file must cut it in the same places. */
const CHUNK_BYTES = 256 * 1024;

/**
 * Chunks are kept under the file's hash, which is known only at its end, so the bytes wait in a
 * temporary file. A slow or broken upload therefore holds no connection and leaves no rows.
 */
export async function writeChunks(
  pool: Pool,
  tenant: string,
  source: ByteSource,
  limits: Limits,
): Promise<Content> {
  const path = join(tmpdir(), `waybill-evidence-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  try {
    // With no name, the file goes when its handle does, even if the process is killed.
    await unlink(path);
    const { sha256, size } = await spool(source, file, limits);
    const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
    for (let position = 0; position < size; position += CHUNK_BYTES) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
      await pool.query(
        `INSERT INTO waybill.evidence_chunks (tenant, sha256, position, bytes) VALUES ($1, $2, $3, $4)
         ON CONFLICT DO NOTHING`,
        [tenant, sha256, position, buffer.subarray(0, bytesRead)],
      );
    }
    return { sha256, size };
  } finally {
    await file.close();
  }
}

async function spool(source: ByteSource, file: FileHandle, limits: Limits): Promise<Content> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const bytes of source) {
    size += bytes.byteLength;
    requireEvidenceSize(size, limits);
    hash.update(bytes);
    await file.appendFile(bytes);
  }
  if (size === 0) throw new Refusal("BAD_USER_INPUT", "the evidence is empty");
  return { sha256: hash.digest("hex"), size };
}

export function requireEvidenceSize(size: number, limits: Limits): void {
  if (size <= limits.evidenceBytes) return;
  throw new Refusal(
    "LIMIT_EXCEEDED",
    `evidence may have at most ${limits.evidenceBytes} bytes (${limitName("evidenceBytes")})`,
  );
}

/** One query for each chunk, so that a slow reader holds no connection. */
export async function* readChunks(
  pool: Pool,
  { tenant, sha256, size }: Content & { readonly tenant: string },
): AsyncGenerator<Buffer> {
  for (let position = 0; position < size; position += CHUNK_BYTES) {
    const { rows } = await pool.query<{ bytes: Buffer }>(
      `SELECT bytes FROM waybill.evidence_chunks
       WHERE tenant = $1 AND sha256 = $2 AND position = $3`,
      [tenant, sha256, position],
    );
    if (!rows[0]) throw new Error(`evidence ${sha256} lacks its bytes from ${position} on`);
    yield rows[0].bytes;
  }
}
